//! Tests that need other programs.

use std::process::Command;

/// Whether all these programs are installed. If not, the test is to skip itself, which under `CI=true` fails it.
#[track_caller]
pub fn has_programs(programs: &[&str]) -> bool {
    let is_missing = |program: &&&str| Command::new(program).arg("--version").output().is_err();
    let Some(missing) = programs.iter().find(is_missing) else { return true };
    assert!(std::env::var_os("CI").is_none_or(|ci| ci != "true"), "{missing} is not installed");
    eprintln!("skipped: {missing} is not installed");
    false
}
