# Checks the package on three systems, and builds the binary packages for students who have no
# compiler. They are attached to the run, and to the release of a tag.
name: check

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.os }}, R ${{ matrix.r }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, r: release }
          - { os: macos-latest, r: release }
          - { os: windows-latest, r: release }
          - { os: windows-latest, r: oldrel-1 }
    steps:
      - uses: actions/checkout@v4
      - uses: r-lib/actions/setup-pandoc@v2
      - uses: r-lib/actions/setup-r@v2
        with:
          r-version: ${{ matrix.r }}
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
        with:
          extra-packages: any::rcmdcheck
      - uses: r-lib/actions/check-r-package@v2
        with:
          args: 'c("--no-manual", "--as-cran")'
          error-on: '"warning"'
      - name: Build the binary package
        shell: bash
        run: |
          mkdir binary
          cd binary
          R CMD INSTALL --build ../check/lmkit_*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: lmkit-${{ matrix.os }}-R-${{ matrix.r }}
          path: binary/lmkit_*

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: lmkit-*-R-release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" lmkit_* --repo "$GITHUB_REPOSITORY" --notes "See NEWS.md."
        env:
          GH_TOKEN: ${{ github.token }}
