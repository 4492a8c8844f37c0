# NOT YET RUN: actionlint accepts this workflow, but it has never run on GitHub.
name: Linux, macOS and Windows

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The package is built once, as a release is, and then installed on every system.
  pack:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm ci
      - run: npm run typecheck && npm run lint
      - run: mv "$(npm pack --silent)" obsx.tgz
      - uses: actions/upload-artifact@v5
        with:
          name: package
          path: obsx.tgz

  install:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - uses: actions/download-artifact@v6
        with:
          name: package
      - run: node test-vault/build-repo.mjs
      - run: node .ci/installed-package.mjs obsx.tgz

  # Many tests write shell scripts or symlinks, so Windows is covered by the job above alone.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm ci
      - run: npm test
