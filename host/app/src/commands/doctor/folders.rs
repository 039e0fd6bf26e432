//! Checks of the folders and what is in them.

use std::path::Path;

use moondust_presets::{Error, Folders, Library};

use super::finding::Finding;

/// Unreadable presets beyond these are only counted.
const MOST_NAMED: usize = 5;

pub fn check(folders: &Folders) -> Vec<Finding> {
    let library = Library::open(folders);
    let listing = library.list();
    let presets = match listing.problem {
        None => writable("Presets", library.folder()),
        Some(problem @ Error::FolderUnknown { .. }) => {
            Finding::fail("Settings", problem, "repair or delete that file, or install the release that wrote it")
        }
        Some(problem) => Finding::fail("Presets", problem, "choose a folder with `moondust presets folder FOLDER`"),
    };
    let mut findings = vec![writable("Own folder", folders.data()), presets, writable("Songs", &folders.songs())];
    for private in folders.private_data() {
        findings.push(Finding::warn("Sandbox", &private, private.fix(folders.data(), library.folder())));
    }

    let unreadable: Vec<Error> = listing.entries.iter().filter_map(|entry| entry.read().err()).collect();
    let fix = "repair or remove the file; `moondust presets history NAME` shows versions to go back to";
    findings.extend(unreadable.iter().take(MOST_NAMED).map(|problem| Finding::warn("Preset", problem, fix)));
    if unreadable.len() > MOST_NAMED {
        findings.push(Finding::warn("Preset", format!("{} more cannot be read", unreadable.len() - MOST_NAMED), fix));
    }
    findings
}

/// A folder that does not exist yet is fine if it can be made.
fn writable(subject: &'static str, folder: &Path) -> Finding {
    let nearest = folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(folder);
    let probe = tempfile::tempfile_in(nearest).and_then(|mut file| std::io::Write::write_all(&mut file, b"?"));
    match probe {
        Ok(()) if nearest == folder => Finding::ok(subject, folder.display()),
        Ok(()) => Finding::ok(subject, format!("{} (made when first needed)", folder.display())),
        Err(cause) => Finding::fail(
            subject,
            format!("cannot write in {}: {}", nearest.display(), cause.kind()),
            "make it a folder that you may write to, on a disk with room, or set MOONDUST_HOME to another",
        ),
    }
}
