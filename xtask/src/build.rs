//! Compiling the command and the plugins' library for one system.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, Package};

pub const COMMAND_PACKAGE: &str = "moondust";
pub const PLUGIN_PACKAGE: &str = "moondust-plugin";
/// The plugins' window library needs 14.0, and the app's audio library 14.2.
pub const LEAST_MACOS: &str = "14.2";
const UNIVERSAL: &str = "universal-apple-darwin";

#[derive(clap::Args)]
pub struct BuildOptions {
    /// Use the dev profile: quicker to build, with a slower editor.
    #[arg(long)]
    dev: bool,
    /// Use the release profile, as is the default.
    #[arg(long, conflicts_with = "dev")]
    release: bool,
    /// Build for another target triple, or for both kinds of Mac with universal-apple-darwin.
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Take what cargo has built already.
    #[arg(long)]
    no_build: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    pub fn of(triple: &str) -> System {
        match triple {
            _ if triple.contains("windows") => System::Windows,
            _ if triple.contains("darwin") => System::MacOs,
            _ => System::Linux,
        }
    }
}

pub struct Build<'a> {
    options: BuildOptions,
    pub triple: String,
    pub target_folder: &'a Path,
    /// The command's package, with the version and the licence of all.
    pub about: &'a Package,
}

impl<'a> Build<'a> {
    pub fn new(options: BuildOptions, workspace: &'a Metadata) -> Result<Self> {
        let triple = options.target.clone().map_or_else(host_triple, Ok)?;
        let about = workspace.packages.iter().find(|package| package.name == COMMAND_PACKAGE).context("no command")?;
        Ok(Build { options, triple, target_folder: workspace.target_directory.as_std_path(), about })
    }

    pub fn is_dev(&self) -> bool {
        self.options.dev
    }

    /// The triples that cargo is given: none for this computer's own system.
    pub fn cargo_targets(&self) -> Vec<&str> {
        match self.options.target.as_deref() {
            Some(UNIVERSAL) => vec!["aarch64-apple-darwin", "x86_64-apple-darwin"],
            other => Vec::from_iter(other),
        }
    }

    /// Both packages are always named, as in `scripts/demo`. Their dependencies then have the same features whichever
    /// is wanted, and are built only once.
    pub fn compile(&self, wanted: &[&str]) -> Result<()> {
        if self.options.no_build {
            return Ok(());
        }
        let mut cargo = Command::new("cargo");
        cargo.args(["build", "--package", COMMAND_PACKAGE, "--package", PLUGIN_PACKAGE]).args(wanted);
        cargo.args((!self.options.dev).then_some("--release"));
        run(cargo.args(self.cargo_targets().iter().map(|triple| format!("--target={triple}"))))
    }

    /// Where a built file is. For a universal build, it first joins the two processors' files into one.
    pub fn product(&self, name: &str) -> Result<PathBuf> {
        let profile = if self.options.dev { "debug" } else { "release" };
        let built_for = |triple: &str| self.target_folder.join(triple).join(profile).join(name);
        let path = built_for(self.options.target.as_deref().unwrap_or_default());
        if self.triple == UNIVERSAL {
            std::fs::create_dir_all(self.target_folder.join(UNIVERSAL).join(profile))?;
            let parts = self.cargo_targets().into_iter().map(built_for);
            run(Command::new("lipo").arg("-create").args(parts).arg("-output").arg(&path))?;
        }
        ensure!(path.is_file(), "{} has not been built", path.display());
        Ok(path)
    }
}

pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

fn host_triple() -> Result<String> {
    let rustc = Command::new("rustc").args(["--print", "host-tuple"]).output().context("cannot run rustc")?;
    Ok(String::from_utf8(rustc.stdout)?.trim().to_owned())
}
