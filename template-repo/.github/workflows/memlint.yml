# Checks each pull request, and tells its reviewer what the agent will now believe.
name: memlint

on:
  pull_request:
  merge_group:
  push: # on the default branch, to write the cache that pull requests read

permissions:
  actions: read
  contents: read
  pull-requests: write

concurrency:
  group: memlint-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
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
