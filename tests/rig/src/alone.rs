//! Tests that count a whole process's memory, threads or files, which other tests would disturb.

use std::process::Command;

const IN_CHILD: &str = "MOONDUST_TEST_CHILD";

/// Runs the calling test again in a child process, where it is the only one, and where a crash is a failure like any
/// other. The child has no display.
pub fn in_own_process(test: impl FnOnce()) {
    if std::env::var_os(IN_CHILD).is_some() {
        return test();
    }
    let name = std::thread::current().name().expect("a test's thread").to_owned();
    let mut child = Command::new(std::env::current_exe().expect("the test's own path"));
    child.args(["--exact", &name, "--nocapture"]).env(IN_CHILD, "1").env_remove("DISPLAY");
    let output = child.output().expect("the test's own program");
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && stdout.contains("1 passed"), "{}\n{stdout}\n{stderr}", output.status);
    assert!(!stderr.contains("panicked"), "{stderr}");
    print!("{stderr}");
}
