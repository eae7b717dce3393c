name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      # macOS's own temporary folder is too long for the path of a socket.
      TMPDIR: /tmp
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the programs that the tests run
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq vim less htop procps ncurses-term openssh-server tmux
      - name: Install the programs that the tests run
        if: runner.os == 'macOS'
        run: brew install htop tmux
      - run: uv sync --locked
      - run: uv run pytest

  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: uv sync --locked
      - run: uv run ruff check
      - run: uv run ruff format --check
      - run: uv run mypy
      - run: uv run lint-imports

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: uvx --from 'cibuildwheel>=3,<4' cibuildwheel --output-dir wheels
        env:
          CIBW_BUILD: cp311-* cp312-* cp313-* cp314-*
          CIBW_ARCHS_MACOS: arm64 x86_64
          # A part that cannot be compiled is then an error, and not left out.
          CIBW_ENVIRONMENT: HERDRMUX_CORE=compiled
          CIBW_TEST_COMMAND: >-
            herdrmux --version | grep 'compiled core' &&
            herdrmux -L wheel -f /dev/null new -d cat &&
            herdrmux -L wheel kill-server
          CIBW_TEST_SKIP: "*-macosx_x86_64"
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheels/*.whl
