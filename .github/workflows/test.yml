name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      CCACHE_DIR: ${{ github.workspace }}/build/ccache
      CCACHE_MAXSIZE: 500M
      CCACHE_COMPILERCHECK: content # A fresh install gives the same compiler another date.
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: build/ccache
          key: ccache/${{ matrix.runner }}/${{ github.sha }}
          restore-keys: ccache/${{ matrix.runner }}/
      - name: Install a browser on the one runner that has none
        if: matrix.runner == 'ubuntu-24.04-arm'
        run: sudo snap install chromium
      - name: Allow the namespaces in which tests fill a disk and cut off the network
        if: runner.os == 'Linux'
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test

  lint:
    runs-on: ubuntu-24.04
    container: debian:12 # It has clang-format-22 and clang-tidy-22.
    timeout-minutes: 90
    steps:
      - name: Install git, without which the checkout is no repository
        run: |
          apt-get update -q
          apt-get install -q -y --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/lint
