//! The release archive and the bundle for Claude Desktop.

mod archive;
mod licences;
mod manifest;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::build::{Build, COMMAND_PACKAGE, PLUGIN_PACKAGE, System};
use crate::bundle::{FORMATS, bundle};
use archive::Contents;

/// Builds everything, and writes both files into `target/package`.
pub fn package(build: &Build) -> Result<()> {
    let Build { triple, target_folder, about, .. } = build;
    let is_windows = System::of(triple) == System::Windows;
    let program = format!("{COMMAND_PACKAGE}{}", if is_windows { ".exe" } else { "" });
    build.compile(&["--lib", "--bins"])?;
    // Not target/bundled, from which `setup` would install them on this computer.
    let plugins = target_folder.join("packaged-plugins");
    bundle(build, &plugins)?;

    let mut shared = Contents::default();
    shared.add_path(&program, &build.product(&program)?)?;
    shared.add_path("LICENSE", Path::new("LICENSE"))?;
    let triples = Some(build.cargo_targets()).filter(|triples| !triples.is_empty()).unwrap_or(vec![triple]);
    shared.add_text("THIRD-PARTY-LICENSES.txt", licences::collect(&[COMMAND_PACKAGE, PLUGIN_PACKAGE], &triples)?);

    let mut release = shared.clone();
    for bundle in FORMATS.map(|format| format!("Moondust.{format}")) {
        release.add_path(&format!("plugins/{bundle}"), &plugins.join(&bundle))?;
    }
    for manual in ["README.md", "docs"] {
        release.add_path(manual, Path::new(manual))?;
    }
    let mut for_claude = shared;
    for_claude.add_text("manifest.json", manifest::manifest(about, &program, System::of(triple)));

    let name = format!("moondust-{}-{triple}{}", about.version, if build.is_dev() { "-dev" } else { "" });
    let folder = target_folder.join("package");
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let release = release.inside(&name);
    if is_windows {
        write(folder.join(format!("{name}.zip")), &release.zip(!build.is_dev())?)?;
    } else {
        write(folder.join(format!("{name}.tar.gz")), &release.tar_gz(!build.is_dev())?)?;
    }
    write(folder.join(format!("{name}.mcpb")), &for_claude.zip(!build.is_dev())?)
}

fn write(path: PathBuf, bytes: &[u8]) -> Result<()> {
    std::fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    eprintln!("Wrote {} ({:.1} MB)", path.display(), bytes.len() as f64 / 1e6);
    Ok(())
}
