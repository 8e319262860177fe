# For a tag such as v1.1.0: tests and builds the program on each system, attaches the archives to a
# release, and publishes the page. Started by hand, it tests and builds, and publishes nothing.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  program:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
      # Otherwise the program needs the Visual C++ runtime to be installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo test --locked
      - if: runner.os != 'Linux'
        run: cargo install --locked --path . --root "$RUNNER_TEMP/installed"
      # A program needs a C library as new as the one that it was linked with.
      - name: Build against glibc 2.28
        if: runner.os == 'Linux'
        run: |
          docker run --rm -v "$PWD:/source:ro" -v "$(rustc --print sysroot):/rust:ro" \
            -v "$RUNNER_TEMP/installed:/installed" -e CARGO_BUILD_TARGET almalinux:8 bash -ec '
              dnf install -qy gcc
              PATH=/rust/bin:$PATH cargo install --locked --path /source --target-dir /build --root /installed'
      - name: Try the optimised program, and pack it
        run: |
          name=primeplay-$CARGO_BUILD_TARGET
          mkdir "$name" archives
          cp -R "$RUNNER_TEMP"/installed/bin/* ./*.md docs examples "$name"
          cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$name/RUST-NOTICES.html"
          "$name/primeplay" --echo < examples/euler.play | diff - examples/euler.out
          "$name/primeplay" --man > "$name/primeplay.1"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "archives/$name.zip" "$name"
          else
            tar -czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: primeplay-${{ matrix.target }}
          path: archives
          if-no-files-found: error

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update --target wasm32-unknown-unknown
      - run: .ci/notices --check
      - run: npm ci && npm run build
        working-directory: web
      - uses: actions/upload-pages-artifact@v5
        with:
          path: web/dist

  publish-program:
    if: github.event_name == 'push'
    needs: [program, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: primeplay-*
          merge-multiple: true
      - run: sha256sum primeplay-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes primeplay-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  publish-page:
    if: github.event_name == 'push'
    needs: [program, page]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
