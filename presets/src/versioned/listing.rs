//! Which files a folder holds, and which of them a name means.

use std::collections::HashSet;
use std::fs;

use super::{StoredFile, VersionedFolder};
use crate::Error;
use crate::disk::folder_entries;
use crate::names::{folded, in_subfolder, not_found, strip_extension};

/// Someone may choose a whole drive as the preset folder.
const MOST_SUBFOLDERS: usize = 5_000;

/// In no order. Names include the subfolders above them.
#[derive(Default)]
pub(crate) struct FolderContents {
    pub(crate) files: Vec<StoredFile>,
    pub(super) subfolders: Vec<String>,
}

impl VersionedFolder {
    /// Every file, by name. None is opened, so a damaged one is listed too.
    pub fn files(&self) -> Result<Vec<StoredFile>, Error> {
        let mut files = self.all_contents()?.files;
        files.sort_by_cached_key(|file| (file.name.contains('/'), folded(&file.name), file.name.clone()));
        Ok(files)
    }

    /// The file with this name, whatever its case, its accents' encoding or its ending, unless that is ambiguous.
    pub fn find(&self, name: &str) -> Result<StoredFile, Error> {
        let files = self.all_contents()?.files;
        match self.pick(&files, name)? {
            Some(file) => Ok(file.clone()),
            None => Err(not_found(self.kind.noun, self.kind.stem(name), files.iter().map(|file| file.name.as_str()))),
        }
    }

    /// What lies directly in one subfolder, or with "" in the folder itself.
    pub(crate) fn contents_of(&self, subfolder: &str) -> Result<FolderContents, Error> {
        self.check()?;
        let mut contents = FolderContents::default();
        for (file_name, entry) in folder_entries(&self.subfolder_path(subfolder))? {
            let path = entry.path();
            let followed =
                |kind: fs::FileType| if kind.is_symlink() { Ok(path.metadata()?.file_type()) } else { Ok(kind) };
            let Ok(kind) = entry.file_type().and_then(followed) else { continue };
            // macOS leaves a "._" twin beside each file on drives that it did not format, and a __MACOSX in archives.
            let stem =
                strip_extension(&file_name, self.kind.extension).filter(|it| !it.is_empty() && !it.starts_with("._"));
            if kind.is_dir() && !file_name.starts_with('.') && file_name != "__MACOSX" {
                contents.subfolders.push(in_subfolder(subfolder, &file_name));
            } else if let Some(stem) = stem.filter(|_| kind.is_file()) {
                contents.files.push(StoredFile { name: in_subfolder(subfolder, stem), path });
            }
        }
        contents.subfolders.sort();
        Ok(contents)
    }

    /// A subfolder that links lead to twice is read once, and one that cannot be read is left out.
    pub(crate) fn all_contents(&self) -> Result<FolderContents, Error> {
        let mut all = self.contents_of("")?;
        if !self.includes_subfolders {
            return Ok(FolderContents { files: all.files, subfolders: Vec::new() });
        }
        let mut seen: HashSet<_> = fs::canonicalize(&self.path).into_iter().collect();
        let mut next = 0;
        while let Some(subfolder) = all.subfolders.get(next) {
            if next == MOST_SUBFOLDERS {
                tracing::warn!("only the first {MOST_SUBFOLDERS} folders in {} are read", self.path.display());
                break;
            }
            next += 1;
            if fs::canonicalize(self.subfolder_path(subfolder)).is_ok_and(|real| seen.insert(real))
                && let Ok(contents) = self.contents_of(subfolder)
            {
                all.files.extend(contents.files);
                all.subfolders.extend(contents.subfolders);
            }
        }
        Ok(all)
    }

    /// The file with this whole name, or else the one whose name ends so after a folder's.
    pub(crate) fn pick<'a>(&self, files: &'a [StoredFile], name: &str) -> Result<Option<&'a StoredFile>, Error> {
        let stem = self.kind.stem(name);
        let file_name = |file: &StoredFile| {
            format!("{}.{}", file.name, file.path.extension().unwrap_or_default().to_string_lossy())
        };
        let comparable = |name: &str| folded(name).replace('\\', "/");
        let (wanted, ending) = (comparable(stem), format!("/{}", comparable(stem)));
        let mut alike: Vec<&StoredFile> =
            files.iter().filter(|f| f.name == name || comparable(&f.name) == wanted).collect();
        if alike.is_empty() {
            alike = files.iter().filter(|file| folded(&file.name).ends_with(&ending)).collect();
        }
        let exact_rules: [&dyn Fn(&StoredFile) -> bool; 4] =
            [&|file| file.name == name, &|file| file_name(file) == name, &|file| file.name == stem.trim(), &|_| true];
        for rule in exact_rules {
            if let [only] = alike.iter().filter(|file| rule(file)).collect::<Vec<_>>()[..] {
                return Ok(Some(only));
            }
        }
        let mut matches: Vec<String> = alike.into_iter().map(file_name).collect();
        matches.sort();
        if matches.is_empty() { Ok(None) } else { Err(Error::Ambiguous { name: name.to_owned(), matches }) }
    }
}
