- id: memlint
  name: memlint
  description: Refuse a commit that would rot an AI agent's memory.
  entry: memlint check --staged
  language: python
  # It compares whole snapshots, so it needs no file names and must see commits that only delete.
  pass_filenames: false
  always_run: true
  # Or pre-commit would hide the warnings of a commit that passes.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
