name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: make ${{ matrix.target }} on Python ${{ matrix.python }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11"]
        target: [lint, install-test, galaxy-quick, test]
        include:
          - {python: "3.13", target: test}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: setup.cfg
      # The tests run the real programs. make installs them itself only when it runs as root.
      - if: matrix.target == 'test'
        run: sudo make test-programs
      - run: make ${{ matrix.target }}
