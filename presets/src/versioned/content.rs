//! A file's bytes as history keeps them: each imported sample is stored once, and every version refers to it.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use crate::disk::{create_folder, folder_entries, remove_file, stable_hash};
use crate::{Error, write_atomically};

/// Inside the folder of a file's records, so that the samples move with them.
const SAMPLES: &str = "Samples";
/// A sample is a run of at least this many bytes without any of the marks that XML puts around a value.
const LEAST_SAMPLE_BYTES: usize = 4096;
const MARKS: &[u8] = b"<>\"'";
/// Each is a file to write and flush, so only the longest runs are stored apart.
const MOST_SAMPLES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Inline(Vec<u8>),
    /// The name of a file in the folder of samples.
    Sample(String),
}

/// Two of these that were stored in one folder are equal if their bytes are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Content(pub(super) Vec<Piece>);

impl Content {
    /// Writes the samples in `bytes` that the records in `folder` do not have yet.
    pub(super) fn store(folder: &Path, bytes: &[u8]) -> Result<Content, Error> {
        let (mut pieces, mut taken) = (Vec::new(), 0);
        for range in sample_ranges(bytes) {
            let sample = &bytes[range.clone()];
            let name = sample_name(sample);
            let path = folder.join(SAMPLES).join(&name);
            // Comparing also repairs a stored sample that has been damaged.
            if !fs::read(&path).is_ok_and(|stored| stored == sample) {
                create_folder(&folder.join(SAMPLES))?;
                write_atomically(&path, sample)?;
            }
            pieces.extend([Piece::Inline(bytes[taken..range.start].into()), Piece::Sample(name)]);
            taken = range.end;
        }
        pieces.push(Piece::Inline(bytes[taken..].into()));
        Ok(Content(pieces))
    }

    pub(super) fn bytes(&self, folder: &Path) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Inline(inline) => bytes.extend_from_slice(inline),
                Piece::Sample(name) => bytes.append(&mut read_sample(folder, name)?),
            }
        }
        Ok(bytes)
    }

    /// Whether these are the bytes that were stored. It reads no sample, so a lost one does not matter.
    pub(super) fn is(&self, mut bytes: &[u8]) -> bool {
        let mut starts_with = |piece: &Piece| match piece {
            Piece::Inline(inline) => bytes.split_off(..inline.len()) == Some(inline),
            Piece::Sample(name) => (name.rsplit('-').next().and_then(|length| length.parse::<usize>().ok()))
                .and_then(|length| bytes.split_off(..length))
                .is_some_and(|sample| sample_name(sample) == *name),
        };
        self.0.iter().all(&mut starts_with) && bytes.is_empty()
    }

    pub(super) fn sample_names(self) -> impl Iterator<Item = String> {
        self.0.into_iter().filter_map(|piece| if let Piece::Sample(name) = piece { Some(name) } else { None })
    }
}

pub(super) fn has_samples(folder: &Path) -> bool {
    folder.join(SAMPLES).exists()
}

pub(super) fn remove_samples_except(folder: &Path, in_use: &HashSet<String>) -> Result<(), Error> {
    let stored = folder_entries(&folder.join(SAMPLES))?;
    stored.iter().filter(|(name, _)| !in_use.contains(name)).try_for_each(|(_, entry)| remove_file(&entry.path()))
}

fn sample_name(sample: &[u8]) -> String {
    format!("{:016x}-{}", stable_hash(sample), sample.len())
}

fn read_sample(folder: &Path, name: &str) -> Result<Vec<u8>, Error> {
    let path = folder.join(SAMPLES).join(name);
    let sample = fs::read(&path).ok().filter(|sample| sample_name(sample) == name);
    sample.ok_or_else(|| Error::io("read", &path)(std::io::Error::other("this stored sample is missing or damaged")))
}

/// In order. Looks a block at a time, as a preset may be hundreds of megabytes of samples.
fn sample_ranges(bytes: &[u8]) -> Vec<Range<usize>> {
    const BLOCK: usize = LEAST_SAMPLE_BYTES / 2;
    let is_unmarked = |at: usize| bytes.get(at..at + BLOCK).is_some_and(|it| !MARKS.iter().any(|m| it.contains(m)));
    let (mut ranges, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        if !is_unmarked(at) {
            at += BLOCK;
            continue;
        }
        let start = bytes[..at].iter().rposition(|byte| MARKS.contains(byte)).map_or(0, |mark| mark + 1);
        while is_unmarked(at) {
            at += BLOCK;
        }
        at += bytes[at..].iter().take_while(|byte| !MARKS.contains(byte)).count();
        ranges.extend((at - start >= LEAST_SAMPLE_BYTES).then_some(start..at));
    }
    ranges.sort_by_key(|range| std::cmp::Reverse(range.len()));
    ranges.truncate(MOST_SAMPLES);
    ranges.sort_by_key(|range| range.start);
    ranges
}
