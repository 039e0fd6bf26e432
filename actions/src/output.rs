//! The rules for files that a request writes. An output never replaces one of the request's inputs, another of its
//! outputs, or a file of another kind.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use moondust_listen::{Audio, write_file};
use moondust_presets::decode_text;

use crate::Permission;

/// Enough of a file's start to tell what it is.
const OPENING_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputKind {
    Wav,
    Png,
    Midi,
    MusicXml,
    Preset,
    Song,
}

impl OutputKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Wav => "a WAV file",
            Self::Png => "a PNG picture",
            Self::Midi => "a MIDI file",
            Self::MusicXml => "a MusicXML score",
            Self::Preset => "a preset",
            Self::Song => "a song",
        }
    }

    /// Whether a file is of this kind, by its content. Its ending decides only for content of no known type, as that
    /// of a damaged file is.
    fn is_kind_of(self, path: &Path, opening: &[u8]) -> bool {
        let media_type = infer::get(opening).map(|found| found.mime_type());
        let text = || decode_text(opening);
        let (fits, own_endings): (bool, &[&str]) = match self {
            Self::Wav => (media_type == Some("audio/x-wav"), &["wav"]),
            Self::Png => (media_type == Some("image/png"), &["png"]),
            Self::Midi => (media_type == Some("audio/midi"), &["mid", "midi"]),
            Self::MusicXml => (text().contains("<score-"), &["musicxml"]),
            Self::Preset => (text().contains("<PARAMETERS"), &["sdpreset"]),
            // Many programs keep their settings in .toml files.
            Self::Song => (media_type.is_none() && text().contains("tracks"), &[]),
        };
        let has_own_ending =
            path.extension().is_some_and(|it| own_endings.iter().any(|own| it.eq_ignore_ascii_case(own)));
        fits || (has_own_ending && media_type.is_none())
    }
}

/// The files that one request reads and writes. Claim every output before the work starts.
#[derive(Default)]
pub struct OutputPlan {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

/// A file that may be written. It appears whole or not at all.
#[derive(Clone, Debug)]
pub struct ClaimedFile(PathBuf);

impl OutputPlan {
    pub fn reading(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { inputs: inputs.into_iter().map(Into::into).collect(), outputs: Vec::new() }
    }

    /// `replacing` is needed if something has that name already.
    pub fn claim(&mut self, path: &Path, kind: OutputKind, replacing: Permission) -> Result<ClaimedFile> {
        let (shown, whole) = (path.display(), std::path::absolute(path).context("an output needs a name")?);
        let folder = whole.parent().unwrap_or(&whole);
        let real_folder = folder.canonicalize().ok().filter(|folder| folder.is_dir());
        let real_folder =
            real_folder.with_context(|| format!("cannot write {shown}: there is no folder {}", folder.display()))?;
        // Opening a pipe to compare it would block.
        let is_this_file = |other: &PathBuf| {
            path.is_file() && other.is_file() && same_file::is_same_file(path, other).unwrap_or(false)
        };
        ensure!(
            !self.inputs.iter().any(is_this_file),
            "{shown} is also read, so it was not replaced. Choose another name."
        );

        let real = real_folder.join(whole.file_name().unwrap_or_default());
        let is_device = path.exists() && !path.is_file();
        let is_claimed = self.outputs.iter().any(|other| (*other == real && !is_device) || is_this_file(other));
        ensure!(!is_claimed, "{shown} is given for two outputs. Choose another name for one.");
        self.outputs.push(real);

        let file = ClaimedFile(path.into());
        if file.has_content() {
            let mut opening = Vec::new();
            let read = File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening));
            read.with_context(|| format!("cannot tell what {shown} holds, so it was not replaced"))?;
            let noun = kind.noun();
            ensure!(
                kind.is_kind_of(path, &opening),
                "{shown} exists and is not {noun}, so it was not replaced. Choose another name."
            );
        }
        match replacing {
            Permission::Withheld(how_to_allow) if path.symlink_metadata().is_ok() => {
                bail!("{shown} exists. {how_to_allow}")
            }
            _ => Ok(file),
        }
    }
}

impl ClaimedFile {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        Ok(write_file(&self.0, bytes)?)
    }

    pub fn write_audio(&self, audio: &Audio) -> Result<()> {
        Ok(audio.write_wav(&self.0)?)
    }

    pub(crate) fn has_content(&self) -> bool {
        self.0.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
    }
}
