//! What a release sounds like, and what its knob positions mean, held against fixtures.
//!
//! `MOONDUST_REWRITE=1 cargo test --workspace --test listening pinned -- --nocapture` rewrites the fixtures and prints
//! what moved.

mod fingerprint;
mod knobs;
mod sounds;

use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/listening/pinned/fixtures").join(name)
}

fn is_rewriting() -> bool {
    std::env::var_os("MOONDUST_REWRITE").is_some()
}
