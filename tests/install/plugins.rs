//! `moondust setup` and the plugins.

use std::fs;

use moondust_test_rig::assert_says;

use crate::user::{NewUser, neighbours, write};

#[test]
fn plugins_are_installed_replaced_whole_and_removed() {
    let user = NewUser::new();
    user.add_plugins("0.0.1");
    user.ok(&["setup", "--no-plugins"]);
    assert!(!user.clap().exists());
    user.ok(&["setup"]);
    assert_says(&user.ok(&["setup"]), &["installed already", "Nothing was changed"]);

    let (in_a_daw, left_over) = (user.path("loaded"), user.vst3().join("Contents/left-over"));
    fs::hard_link(user.clap(), &in_a_daw).unwrap();
    write(&left_over, "");
    user.add_plugins("0.0.2");
    user.ok(&["setup"]);
    for library in [user.clap(), user.vst3().join("Contents/system/library")] {
        assert_says(&fs::read_to_string(library).unwrap(), &["0.0.2"]);
    }
    assert_says(&fs::read_to_string(in_a_daw).unwrap(), &["0.0.1"]);
    assert!(!left_over.exists());

    write(&user.clap().with_file_name("Other.clap"), "");
    user.ok(&["setup", "--undo", "codex"]);
    assert!(user.clap().exists());
    user.ok(&["setup", "--undo"]);
    assert_eq!((neighbours(&user.clap()), neighbours(&user.vst3())), (vec!["Other.clap".to_owned()], vec![]));
}

#[test]
fn a_command_without_plugins_says_how_to_get_them_and_takes_a_folder() {
    let mut user = NewUser::new();
    assert_says(&user.ok(&["setup"]), &["without plugins", "cargo xtask bundle"]);
    assert_says(&user.run(&["setup", "--plugins", "."]).stderr, &["does not hold Moondust.vst3"]);

    user.add_plugins("1");
    let built = user.program.with_file_name("plugins");
    user.unpack_into("bin");
    user.ok(&["setup", "--plugins", built.to_str().unwrap()]);
    assert!(user.vst3().is_dir() && user.clap().is_file());
}

#[cfg(windows)]
#[test]
fn a_plugin_that_is_loaded_is_left_whole_until_it_is_let_go() {
    let user = NewUser::new();
    user.add_plugins("0.0.2");
    // Windows holds a running program's file as it holds a loaded library's.
    write(&user.clap(), fs::read(&user.program).unwrap());
    let mut as_daw = std::process::Command::new(user.clap());
    let daw = moondust_test_rig::Client::spawn(as_daw.arg("mcp").env("MOONDUST_HOME", user.home.path()));
    for arguments in [&["setup"][..], &["setup", "--undo"]] {
        let run = user.run(arguments);
        assert!(!run.succeeded, "{run:?}");
        assert_says(&run.stdout, &["has it loaded", "quit it"]);
        assert_eq!(neighbours(&user.clap()), ["Moondust.clap"]);
    }
    assert!(daw.hang_up());
    user.ok(&["setup"]);
    assert_says(&fs::read_to_string(user.clap()).unwrap(), &["0.0.2"]);
}
