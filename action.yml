name: Freshness Guard
description: Fails a pull request that breaks what the repo's Markdown says, or that closes an item without evidence.
branding:
  icon: check-circle
  color: green

inputs:
  since:
    description: >-
      Report only what is new since HEAD left this revision. "auto" takes the base of a pull request or of a merge
      queue, or the commit before a push. "none" reports everything.
    default: auto
  paths:
    description: The files or folders whose references are checked, one on each line. Default is all live Markdown.
    default: ''
  check-fail-on:
    description: The lowest confidence of a broken reference that fails the check, "certain" or "likely".
    default: certain
  fail-on:
    description: The states and impacts on which the audit of the vault fails. "none" leaves the audit out.
    default: unproven,conflicting,invalid,gone
  vault:
    description: The folder of the vault, if it is not found by itself.
    default: ''
  sarif-folder:
    description: A folder in which to also write check.sarif and audit.sarif.
    default: ''
  cache:
    description: With "true", what obsx has read of the history is kept between runs, in the repository's cache.
    default: 'false'
  working-directory:
    description: The folder of the checkout.
    default: .

runs:
  using: composite
  steps:
    - name: Build obsx
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        node esbuild.config.mjs
    # An entry of the cache cannot be replaced, so each commit saves a new one and starts from the latest.
    - name: Keep the cache
      if: inputs.cache == 'true'
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/obsx-cache
        key: obsx-${{ runner.os }}-${{ github.sha }}
        restore-keys: obsx-${{ runner.os }}-
    # The inputs go through the environment, so that no shell ever reads them.
    - name: Check the notes
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        XDG_CACHE_HOME: ${{ runner.temp }}/obsx-cache
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CHECK_FAIL_ON: ${{ inputs.check-fail-on }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_VAULT: ${{ inputs.vault }}
        INPUT_SARIF_FOLDER: ${{ inputs.sarif-folder }}
      run: node "$GITHUB_ACTION_PATH/.github/action/run.mjs"
