name: ci

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # ci/install-tools.sh takes its LLVM releases from Debian 12.
    container: golang:1.26-bookworm
    timeout-minutes: 45
    env:
      # The checkout belongs to another user than the container's, so git refuses to describe it.
      GOFLAGS: -buildvcs=false
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # ci/check-api.sh reads the released commits
      - run: .ci/run
