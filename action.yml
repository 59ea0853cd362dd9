name: memlint
description: Check a change to an AI agent's memory, and tell the reviewer what the agent will now believe.
branding:
  icon: book-open
  color: blue

inputs:
  command:
    description: '`review` checks the change; `curate` writes each owner''s gardening plan to the job summary.'
    default: review
  base:
    description: The revision to compare with. By default the event names it; if it names none, all memory is checked.
    default: ""
  strict:
    description: Fail on warnings too.
    default: "false"
  comment:
    description: 'Keep one comment on the pull request up to date. Needs `pull-requests: write`.'
    default: "true"
  upload-sarif:
    description: 'Send all findings to code scanning. Needs `security-events: write`.'
    default: "false"
  shared:
    description: The git URLs of shared layers to fetch, such as one whose policy memlint.toml extends.
    default: ""
  token:
    description: 'For the comment, and to see who wrote a cache. That needs `actions: read`.'
    default: ${{ github.token }}
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  sarif-file:
    description: All findings, old and new, as SARIF.
    value: ${{ steps.run.outputs.sarif-file }}
  review-file:
    description: The job summary, as markdown.
    value: ${{ steps.run.outputs.review-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    # -I keeps Python from importing modules out of the pull request's checkout.
    - id: install
      name: Install memlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$RUNNER_TEMP/memlint-venv"
        "$PYTHON" -I -m venv "$venv"
        python="$venv/bin/python"
        [ -d "$venv/bin" ] || python="$venv/Scripts/python"
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - id: cache
      name: Choose a cache
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        PYTHONUTF8: "1"
        INPUT_SHARED: ${{ inputs.shared }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        "$PYTHON" "$GITHUB_ACTION_PATH/action/cache.py"

    - if: ${{ steps.cache.outputs.restore }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.cache.outputs.path }}
        key: ${{ steps.cache.outputs.restore }}

    - id: run
      name: Run memlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        PYTHONUTF8: "1"
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_SHARED: ${{ inputs.shared }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        "$PYTHON" "$GITHUB_ACTION_PATH/action/run.py"

    - if: ${{ !cancelled() && steps.cache.outputs.save }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.cache.outputs.path }}
        key: ${{ steps.cache.outputs.save }}

    # Code scanning takes an upload from any pull request, a fork's too. Dependabot's other runs may not write.
    - if: >-
        ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.run.outputs.sarif-file
        && (github.event_name == 'pull_request' || github.actor != 'dependabot[bot]') }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.run.outputs.sarif-file }}
        checkout_path: ${{ inputs.working-directory }}
        category: memlint
