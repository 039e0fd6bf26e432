//! Undo and redo. Undo reverts only its own step: what others have done to the file since stays, or it refuses.

use super::locked::{commit, no_version};
use super::record::RecordHeader;
use super::{EditNote, LockedFolder, StoredFile, Version, VersionId};
use crate::disk::stable_hash;
use crate::{Error, decode_text};

/// The file on either side of the step that is to be undone, and as it is now.
pub(crate) struct UndoContents<'a> {
    pub(crate) id: VersionId,
    pub(crate) before: Vec<u8>,
    pub(crate) after: &'a [u8],
    pub(crate) current: &'a [u8],
}

/// The newest edit's note, and the file before and after it.
type LastEdit = (EditNote, [Vec<u8>; 2]);

impl LockedFolder<'_> {
    /// Goes back one version, and after the last to the original. Lines that were changed by hand since are kept, and
    /// if they touch the step's own lines it refuses. `adapt` may alter the content on its way back.
    pub fn undo(
        &self,
        file: &StoredFile,
        author: &str,
        adapt: impl Fn(Vec<u8>) -> Result<Vec<u8>, Error>,
    ) -> Result<Version, Error> {
        self.undo_with(file, author, |contents| adapt(revert_lines(file, contents)?), |_| Ok(()))
    }

    /// Like `undo`, but `check` sees what would be written, and can refuse it.
    pub fn undo_if<E: From<Error>>(
        &self,
        file: &StoredFile,
        author: &str,
        check: impl FnOnce(&[u8]) -> Result<(), E>,
    ) -> Result<Version, E> {
        self.undo_with(file, author, |contents| revert_lines(file, contents), check)
    }

    /// Takes back the last undo, unless the file has changed since.
    pub fn redo(&self, file: &StoredFile, author: &str) -> Result<Version, Error> {
        self.redo_if(file, author, |_| Ok(()))
    }

    /// Like `redo`, but `check` sees what would be written, and can refuse it.
    pub fn redo_if<E: From<Error>>(
        &self,
        file: &StoredFile,
        author: &str,
        check: impl FnOnce(&[u8]) -> Result<(), E>,
    ) -> Result<Version, E> {
        let (current, mut versions) = self.open_to_change(file)?;
        let undone = versions.last_undone(stable_hash(&current))?;
        let (version, content) = undone.ok_or_else(|| no_version(file, "undone edit to redo".into()))?;
        check(&content)?;
        let mut header = RecordHeader::new(&file.name, &EditNote::new(&version.note.text, author));
        header.returned_to = version.id.number();
        versions.record_edit(header, &current, &content)?;
        commit(file, &content, &mut versions)?;
        Ok(version)
    }

    pub fn last_edit(&self, file: &StoredFile) -> Result<Option<LastEdit>, Error> {
        let (_, versions) = self.open(file)?;
        let Some(version) = versions.history()?.versions.pop() else { return Ok(None) };
        let Some((before, after)) = versions.record(version.id)?.and_then(|it| Some((it.before, it.after?))) else {
            return Ok(None);
        };
        Ok(Some((version.note, [versions.bytes(&before)?, versions.bytes(&after)?])))
    }

    /// `revert` gives the current content without the step. A step of which nothing is left in the file is skipped.
    pub(crate) fn undo_with<E: From<Error>>(
        &self,
        file: &StoredFile,
        author: &str,
        revert: impl Fn(UndoContents) -> Result<Vec<u8>, Error>,
        check: impl FnOnce(&[u8]) -> Result<(), E>,
    ) -> Result<Version, E> {
        let (current, mut versions) = self.open_to_change(file)?;
        let history = versions.history()?;
        for version in history.original.into_iter().chain(history.versions).rev() {
            let Some(record) = versions.record(version.id)? else { continue };
            let after = match record.after {
                Some(after) => versions.bytes(&after)?,
                None if version.id == VersionId::Original => continue,
                None => {
                    let problem = "an earlier Moondust recorded that edit, and kept too little to tell the two apart";
                    return Err(Error::ChangedSince { name: file.name.clone(), problem: problem.into() }.into());
                }
            };
            let before = versions.bytes(&record.before)?;
            let content = revert(UndoContents { id: version.id, before, after: &after, current: &current })?;
            if content == current {
                versions.forget(version.id)?;
                continue;
            }
            check(&content)?;
            let mut header = RecordHeader::new(&file.name, &EditNote::new(&version.note.text, author));
            (header.returned_to, header.left) = (version.id.number(), Some(stable_hash(&content)));
            versions.record_undo(header, &current)?;
            commit(file, &content, &mut versions)?;
            // The undo is made. Left as a step, the original would only be skipped next time.
            if let Err(error) = versions.forget(version.id) {
                tracing::warn!("{error}");
            }
            return Ok(version);
        }
        Err(no_version(file, "earlier version to go back to".into()).into())
    }
}

/// A three-way merge, in which the way back from the step is one of the two edits.
fn revert_lines(file: &StoredFile, contents: UndoContents) -> Result<Vec<u8>, Error> {
    if contents.current == contents.after {
        return Ok(contents.before);
    }
    // An editor may have changed the encoding or the line ends, which changes no line.
    let [before, after, current] = [&contents.before, contents.after, contents.current].map(|bytes| {
        let text = decode_text(bytes);
        if text.ends_with('\n') { text } else { text + "\n" }
    });
    match diffy::merge(&after, &current, &before) {
        Ok(merged) if merged == current => Ok(contents.current.into()),
        Ok(merged) if contents.current.contains(&b'\r') => Ok(merged.replace('\n', "\r\n").into()),
        Ok(merged) => Ok(merged.into()),
        Err(conflicts) => {
            let line = 1 + conflicts.lines().take_while(|line| !line.starts_with("<<<<<<<")).count();
            let problem = format!("both changed the text near line {line}, so make a new edit there instead");
            Err(Error::ChangedSince { name: file.name.clone(), problem })
        }
    }
}
