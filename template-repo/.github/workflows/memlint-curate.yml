# Writes the week's gardening plan to the job summary. It changes nothing.
name: memlint curate

on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

jobs:
  curate:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Get memlint
        env:
          MEMLINT_URL: ${{ vars.MEMLINT_URL }}
          MEMLINT_REF: HEAD
        # Under .git, where no pull request can put files of its own.
        run: |
          git init --quiet .git/memlint-action && cd .git/memlint-action
          git fetch --quiet --depth 1 -- "${MEMLINT_URL:?set it to the git URL of memlint}" "$MEMLINT_REF"
          git checkout --quiet --detach FETCH_HEAD
      - uses: ./.git/memlint-action
        with:
          command: curate
