# Runs bp's tests on macOS and Windows. This workflow has never been run, so expect to adjust it.
name: platforms

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      CGO_ENABLED: 0
      RAPID_SEED: 1
      RAPID_NOFAILFILE: true
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod

      - name: The code that differs by system
        run: go test -count=1 ./internal/peer ./internal/realpath ./launcher/process

      - name: The main job, on the runner's own Chrome
        run: |
          go build -o bin/ ./cmd/bp
          export PATH="$PWD/bin:$PATH" BP_HOME="$RUNNER_TEMP/bp"
          bp switch -c work
          bp open 'data:text/html,<button onclick="this.textContent=2+2">Add</button>'
          bp click 'button "Add"'
          bp text | grep 4
          bp tabs
          curl --fail "$(bp cdp-url --follow)/json/version"
          bp stop work
          bp serve --stop

      # Many tests start "chromium" through shell scripts, or need Xvfb, so this step cannot pass whole yet.
      - name: The suite
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: |
          if [ "$RUNNER_OS" = macOS ]; then
            mkdir -p bin
            printf '#!/bin/sh\nexec "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" --use-mock-keychain "$@"\n' >bin/chromium
            chmod +x bin/chromium
          fi
          PATH="$PWD/bin:$PATH" go test -count=1 -timeout 45m ./...
