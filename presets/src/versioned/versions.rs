//! The earlier versions of one file, each in a record of its own.
//!
//! A record is written before the change that it belongs to. So if the file still holds what the newest record says it
//! held before, that change never happened, and the record is dropped.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::content::{Content, has_samples, remove_samples_except};
use super::record::{ChangeRecord, RecordHeader, if_intact};
use super::{History, Version, VersionId};
use crate::Error;
use crate::disk::{create_folder, folder_entries, remove_file};
use crate::error::optional;

const KEPT_VERSIONS: usize = 30;
/// A file is written within this time of its record.
const WRITE_TIME: Duration = Duration::from_secs(5);

/// A numbered record. Edits and undos share one series of numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RecordId {
    number: u64,
    is_undone: bool,
}

/// One file's records. Only use it under the folder's lock.
pub(super) struct VersionStore {
    folder: PathBuf,
    /// Oldest first.
    ids: Vec<RecordId>,
}

impl VersionStore {
    /// Opens the records of a file that now holds `current`, and makes them agree with it.
    pub(super) fn settled(folder: PathBuf, current: &[u8]) -> Result<VersionStore, Error> {
        let id = |file_name: &str| {
            let (number, extension) = file_name.split_once('.')?;
            let number = number.parse::<u32>().ok()?.into();
            ["version", "undone"].contains(&extension).then_some(RecordId { number, is_undone: extension == "undone" })
        };
        let mut ids: Vec<RecordId> = folder_entries(&folder)?.iter().filter_map(|(name, _)| id(name)).collect();
        ids.sort();
        let mut versions = VersionStore { folder, ids };
        versions.settle(current)?;
        Ok(versions)
    }

    /// Finishes or forgets the last change, and drops what is no longer kept.
    pub(super) fn settle(&mut self, current: &[u8]) -> Result<(), Error> {
        if let Some(&newest) = self.ids.last()
            && let Some(record) = self.read(newest)?
        {
            let used_up = record.header.returned_to.map(|number| RecordId { number, is_undone: !newest.is_undone });
            let may_be_unfinished = !newest.is_undone || used_up.is_some_and(|id| self.ids.contains(&id));
            if may_be_unfinished {
                self.remove(if record.before.is(current) { Some(newest) } else { used_up })?;
            }
        }
        self.keep_original()?;
        for is_undone in [false, true] {
            let ids: Vec<RecordId> = self.of_kind(is_undone).collect();
            for &oldest in &ids[..ids.len().saturating_sub(KEPT_VERSIONS)] {
                if !is_undone {
                    self.fold_into_original(oldest)?;
                }
                self.remove(Some(oldest))?;
            }
        }
        self.remove_unused_samples()
    }

    /// Rewrites records of format 1, which do not say what their edit wrote. Each edit is taken to have led to the
    /// next, and the last to `current`, unless the `file` has been saved since.
    pub(super) fn upgrade(&self, file: &Path, current: &[u8]) -> Result<(), Error> {
        let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        let last_written = self.ids.last().and_then(|&newest| modified(&self.path(newest)));
        let is_saved_since = last_written.is_some_and(|written| modified(file) > Some(written + WRITE_TIME));
        let edits: Vec<RecordId> = self.of_kind(false).collect();
        let has_dropped_edits = self.ids.last().is_some_and(|newest| newest.number > KEPT_VERSIONS as u64);
        let paths = self.ids.iter().map(|&id| (self.path(id), (!id.is_undone).then_some(id.number)));
        for (path, edit_number) in [(self.original_path(), has_dropped_edits.then_some(0))].into_iter().chain(paths) {
            if !if_intact(ChangeRecord::read_header(&path))?.is_some_and(|header| header.is_first_format()) {
                continue;
            }
            let record = ChangeRecord::read(&path)?;
            let after = match edit_number.map(|number| edits.iter().find(|next| next.number > number)) {
                Some(Some(&next)) => self.read(next)?.map(|next| self.bytes(&next.before)).transpose()?,
                Some(None) if !is_saved_since => Some(current.to_vec()),
                _ => None,
            };
            self.write(&path, record.header, &self.bytes(&record.before)?, after.as_deref())?;
        }
        Ok(())
    }

    /// Records an edit before it is made.
    pub(super) fn record_edit(&mut self, header: RecordHeader, before: &[u8], after: &[u8]) -> Result<(), Error> {
        self.push(false, header, before, Some(after))
    }

    /// Keeps `content` before an undo replaces it.
    pub(super) fn record_undo(&mut self, header: RecordHeader, content: &[u8]) -> Result<(), Error> {
        self.push(true, header, content, None)
    }

    /// The last undo that left the file with this hash, and the content that it took away.
    pub(super) fn last_undone(&self, hash: u64) -> Result<Option<(Version, Vec<u8>)>, Error> {
        for &id in self.ids.iter().rev().filter(|id| id.is_undone) {
            if let Some(record) = self.read(id)?.filter(|record| record.header.left == Some(hash)) {
                return Ok(Some((record.header.version(VersionId::Number(id.number)), self.bytes(&record.before)?)));
            }
        }
        Ok(None)
    }

    /// Takes a step off what undo goes back through. The original stays, to be restored.
    pub(super) fn forget(&mut self, id: VersionId) -> Result<(), Error> {
        match id {
            VersionId::Number(number) => self.remove(Some(RecordId { number, is_undone: false })),
            VersionId::Original => self
                .record(id)?
                .map_or(Ok(()), |original| ChangeRecord { after: None, ..original }.write(&self.original_path())),
        }
    }

    pub(super) fn history(&self) -> Result<History, Error> {
        let version = |path: PathBuf, id| Ok(if_intact(ChangeRecord::read_header(&path))?.map(|it| it.version(id)));
        let versions = |is_undone| {
            let ids = self.of_kind(is_undone);
            ids.filter_map(|id| version(self.path(id), VersionId::Number(id.number)).transpose()).collect()
        };
        let (edits, undone): (Result<_, Error>, Result<_, Error>) = (versions(false), versions(true));
        Ok(History { original: version(self.original_path(), VersionId::Original)?, versions: edits?, undone: undone? })
    }

    pub(super) fn record(&self, id: VersionId) -> Result<Option<ChangeRecord>, Error> {
        let path = match id {
            VersionId::Original => Some(self.original_path()),
            VersionId::Number(number) => self.ids.iter().find(|id| id.number == number).map(|&id| self.path(id)),
        };
        path.map_or(Ok(None), |path| if_intact(ChangeRecord::read(&path)))
    }

    pub(super) fn bytes(&self, content: &Content) -> Result<Vec<u8>, Error> {
        content.bytes(&self.folder)
    }

    /// Writes a record at a `path` in this store's folder.
    pub(super) fn write(
        &self,
        path: &Path,
        header: RecordHeader,
        before: &[u8],
        after: Option<&[u8]>,
    ) -> Result<(), Error> {
        create_folder(&self.folder)?;
        let store = |bytes| Content::store(&self.folder, bytes);
        ChangeRecord { header, before: store(before)?, after: after.map(store).transpose()? }.write(path)
    }

    /// Copies the first version only once its edit is known to have happened, so that a failed one leaves no trace.
    fn keep_original(&self) -> Result<(), Error> {
        let Some(first) = self.of_kind(false).next().filter(|_| !self.original_path().exists()) else { return Ok(()) };
        let Some(record) = self.read(first)? else { return Ok(()) };
        self.write(&self.original_path(), record.header, &self.bytes(&record.before)?, None)
    }

    /// The edits that are too old to keep become one step from the original, for as long as each follows straight on
    /// from the last. What was changed by hand between two of them is thereby never part of that step.
    fn fold_into_original(&self, oldest: RecordId) -> Result<(), Error> {
        let (Some(edit), Some(original)) = (self.read(oldest)?, self.record(VersionId::Original)?) else {
            return Ok(());
        };
        let follows_on = edit.before == original.before || Some(&edit.before) == original.after.as_ref();
        if follows_on && edit.after.is_some() {
            ChangeRecord { after: edit.after, ..original }.write(&self.original_path())?;
        }
        Ok(())
    }

    fn remove_unused_samples(&self) -> Result<(), Error> {
        if !has_samples(&self.folder) {
            return Ok(());
        }
        let mut in_use = HashSet::new();
        for (name, entry) in folder_entries(&self.folder)? {
            if (name.ends_with(".version") || name.ends_with(".undone"))
                && let Some(record) = if_intact(ChangeRecord::read(&entry.path()))?
            {
                in_use.extend(record.after.into_iter().chain([record.before]).flat_map(Content::sample_names));
            }
        }
        remove_samples_except(&self.folder, &in_use)
    }

    fn read(&self, id: RecordId) -> Result<Option<ChangeRecord>, Error> {
        if_intact(ChangeRecord::read(&self.path(id)))
    }

    fn push(
        &mut self,
        is_undone: bool,
        header: RecordHeader,
        before: &[u8],
        after: Option<&[u8]>,
    ) -> Result<(), Error> {
        let id = RecordId { number: self.ids.last().map_or(1, |newest| newest.number + 1), is_undone };
        self.write(&self.path(id), header, before, after)?;
        self.ids.push(id);
        Ok(())
    }

    fn remove(&mut self, id: Option<RecordId>) -> Result<(), Error> {
        let Some(id) = id else { return Ok(()) };
        self.ids.retain(|&other| other != id);
        optional(remove_file(&self.path(id))).map(drop)
    }

    fn of_kind(&self, is_undone: bool) -> impl Iterator<Item = RecordId> {
        self.ids.iter().copied().filter(move |id| id.is_undone == is_undone)
    }

    fn path(&self, id: RecordId) -> PathBuf {
        self.folder.join(format!("{:06}.{}", id.number, if id.is_undone { "undone" } else { "version" }))
    }

    fn original_path(&self) -> PathBuf {
        self.folder.join("original.version")
    }
}
