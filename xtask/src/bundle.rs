//! The plugins' library, laid out as VST3 and CLAP hosts expect it on each system.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::build::{Build, LEAST_MACOS, System, run};

pub const FORMATS: [&str; 2] = ["vst3", "clap"];

/// Writes both bundles into a folder, in place of any that are there.
pub fn bundle(build: &Build, folder: &Path) -> Result<()> {
    let system = System::of(&build.triple);
    let library = build.product(match system {
        System::Linux => "libmoondust_plugin.so",
        System::MacOs => "libmoondust_plugin.dylib",
        System::Windows => "moondust_plugin.dll",
    })?;
    for format in FORMATS {
        let (bundle, inner) =
            (folder.join(format!("Moondust.{format}")), folder.join(library_path(format, &build.triple)));
        let write = || {
            // A host may have the old library loaded, and would crash if it were written to.
            if bundle.is_dir() {
                fs::remove_dir_all(&bundle)?;
            } else if bundle.exists() {
                fs::remove_file(&bundle)?;
            }
            fs::create_dir_all(inner.parent().unwrap_or(folder))?;
            fs::copy(&library, &inner)?;
            if system == System::MacOs {
                fs::write(bundle.join("Contents/PkgInfo"), "BNDL????")?;
                fs::write(bundle.join("Contents/Info.plist"), property_list(format, &build.about.version.to_string()))?;
                // Apple silicon loads nothing that is unsigned. A signature without an identity is enough.
                run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(&bundle))?;
            }
            anyhow::Ok(())
        };
        write().with_context(|| format!("cannot make {}", bundle.display()))?;
        eprintln!("Wrote {}", bundle.display());
    }
    Ok(())
}

fn library_path(format: &str, triple: &str) -> String {
    let processor = triple.split('-').next().unwrap_or(triple);
    let inside = match (format, System::of(triple), processor) {
        (_, System::MacOs, _) => "/Contents/MacOS/Moondust".into(),
        ("clap", ..) => String::new(),
        (_, System::Linux, "i686") => "/Contents/i386-linux/Moondust.so".into(),
        (_, System::Linux, _) => format!("/Contents/{processor}-linux/Moondust.so"),
        (_, System::Windows, "aarch64") => "/Contents/arm64-win/Moondust.vst3".into(),
        (_, System::Windows, "i686") => "/Contents/x86-win/Moondust.vst3".into(),
        (_, System::Windows, _) => format!("/Contents/{processor}-win/Moondust.vst3"),
    };
    format!("Moondust.{format}{inside}")
}

/// macOS finds a loaded bundle by its id, so each format has its own.
fn property_list(format: &str, version: &str) -> String {
    let entries = [
        ("CFBundleExecutable", "Moondust"),
        ("CFBundleIdentifier", &format!("moondust.synth.{format}")),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleName", "Moondust"),
        ("CFBundlePackageType", "BNDL"),
        ("CFBundleShortVersionString", version),
        ("CFBundleVersion", version),
        ("LSMinimumSystemVersion", LEAST_MACOS),
    ];
    let entries = entries.map(|(key, value)| format!("  <key>{key}</key><string>{value}</string>\n")).concat();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{entries}</dict>\n</plist>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_library_is_where_its_format_looks() {
        for (format, triple, path) in [
            ("vst3", "x86_64-unknown-linux-gnu", "Moondust.vst3/Contents/x86_64-linux/Moondust.so"),
            ("vst3", "x86_64-pc-windows-msvc", "Moondust.vst3/Contents/x86_64-win/Moondust.vst3"),
            ("vst3", "aarch64-pc-windows-msvc", "Moondust.vst3/Contents/arm64-win/Moondust.vst3"),
            ("vst3", "universal-apple-darwin", "Moondust.vst3/Contents/MacOS/Moondust"),
            ("clap", "aarch64-apple-darwin", "Moondust.clap/Contents/MacOS/Moondust"),
            ("clap", "x86_64-pc-windows-msvc", "Moondust.clap"),
        ] {
            assert_eq!(library_path(format, triple), path);
        }
    }

    #[test]
    fn the_mac_bundles_have_their_own_ids_our_version_and_the_system_that_they_are_built_for() {
        let [vst3, clap] = FORMATS.map(|format| property_list(format, "3.2.1"));
        assert!(vst3.contains(">moondust.synth.vst3<") && clap.contains(">moondust.synth.clap<"));
        assert!(vst3.contains("<key>CFBundleVersion</key><string>3.2.1<"));
        let config = include_str!("../../.cargo/config.toml");
        assert!(config.contains(&format!("MACOSX_DEPLOYMENT_TARGET = \"{LEAST_MACOS}\"")));
    }
}
