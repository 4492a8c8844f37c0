# Deleting a code file can break a note that is not part of the commit, so neither hook is given file names.
- id: obsx-check
  name: Freshness Guard (what this commit breaks)
  description: Fails when the commit breaks a path, link, name, command or value that the repo's Markdown names.
  entry: obsx check --since HEAD
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: obsx-check-all
  name: Freshness Guard (all broken references)
  description: Fails on every broken reference in the repo's Markdown that is not acknowledged.
  entry: obsx check
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
