# Pushing a tag that equals the version in manifest.json, such as 0.3.0, drafts a GitHub release with the three
# files that Obsidian's directory and BRAT install, and the VS Code extension. Obsidian
# does not accept a "v" before the version.
name: Release the plugin

on:
  push:
    tags: ['[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Check that the tag is the plugin's version
        run: |
          version=$(node -p "require('./manifest.json').version")
          if [ "$version" != "$GITHUB_REF_NAME" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, and manifest.json has the version $version."
            exit 1
          fi
      - run: npm ci
      - name: Build the plugin, and test it in a browser
        run: npm test -- tests/plugin
        env:
          OBSX_REQUIRE_BROWSER: '1'
      - name: Test the language server, and package the VS Code extension
        run: npm test -- tests/lsp && npm run vsix
      - name: Draft the release
        run: >-
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes --title "$GITHUB_REF_NAME"
          dist/plugin/main.js dist/plugin/manifest.json dist/plugin/styles.css editors/vscode/dist/*.vsix
        env:
          GH_TOKEN: ${{ github.token }}
