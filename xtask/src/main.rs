//! `cargo xtask`: build tasks that cargo has no command for.

mod build;
mod bundle;
mod package;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use clap::Parser;

use build::{Build, BuildOptions};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build Moondust.vst3 and Moondust.clap into target/bundled.
    Bundle {
        #[command(flatten)]
        options: BuildOptions,
        /// Put them in this folder instead.
        #[arg(long, value_name = "FOLDER")]
        out: Option<PathBuf>,
    },
    /// Build the release archive and the bundle for Claude Desktop into target/package.
    Package(BuildOptions),
}

fn main() -> Result<()> {
    let (task, called_from) = (Task::parse(), std::env::current_dir()?);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    std::env::set_current_dir(&root).with_context(|| format!("cannot enter {}", root.display()))?;
    let workspace = MetadataCommand::new().no_deps().exec().context("cannot read the workspace")?;
    match task {
        Task::Bundle { options, out } => {
            let build = Build::new(options, &workspace)?;
            build.compile(&["--lib"])?;
            bundle::bundle(&build, &out.map_or(build.target_folder.join("bundled"), |out| called_from.join(out)))
        }
        Task::Package(options) => package::package(&Build::new(options, &workspace)?),
    }
}
