name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.13", "3.15"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Lint, check types, then run python3 course.py test
        run: bash .ci/run

  laptops:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, windows-11-arm, macos-latest, macos-15-intel]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Start the course as a student does
        run: python course.py start --no-launch
      - name: Collect every test
        run: python course.py test --collect-only -q
      - name: Test what a student uses
        run: >-
          python course.py test notebooks tests/kernel tests/library
          tests/commands/test_start.py tests/commands/test_stored.py
      - name: Test what an instructor uses
        env:
          # The tests of the marking page need a browser, and these runners' Chrome is not on PATH.
          CHROMIUM: >-
            ${{ runner.os == 'Windows' && 'C:/Program Files/Google/Chrome/Application/chrome.exe'
            || '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' }}
        run: python course.py test tests/grading tests/commands/test_assignments.py

  pins:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python -m pip install uv
      - name: Resolve the pins from wheels alone, for each system and Python
        run: python .ci/pins.py --check
