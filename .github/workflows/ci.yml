name: CI

on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    # Lint's findings depend on the versions of its tools, so they come from one fixed system.
    container: debian:12
    timeout-minutes: 60
    env:
      XDG_CACHE_HOME: /var/cache/ci
      STAGES: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 'all' || '' }}
    steps:
      # Without git, the checkout would be no clone, and lint would find no files.
      - run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: /var/cache/ci
          key: ci-${{ github.sha }}
          restore-keys: ci-
      - run: .ci/run ${STAGES:+"$STAGES"}
