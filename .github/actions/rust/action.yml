name: Rust
description: Installs the oldest Rust that is supported, and restores the build cache
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal
        rustup default "$version"
    - uses: Swatinem/rust-cache@v2
