//! The song library: the user's folder, with its history and trash, and the examples that are built in.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use moondust_presets::{
    EditNote, Error, FileKind, Folders, History, LockedFolder, StoredFile, Version, VersionedFolder,
};
use moondust_score::{MAX_SONG_BYTES, Song};

use crate::LoadedSong;
use crate::text::song_text;

const SONG_FILES: FileKind = FileKind { noun: "song", extension: "toml", max_bytes: MAX_SONG_BYTES as u64 };

const EXAMPLES: [(&str, &str); 3] = [
    ("Earthrise", include_str!("../examples/Earthrise.toml")),
    ("Liftoff", include_str!("../examples/Liftoff.toml")),
    ("Rover Run", include_str!("../examples/Rover Run.toml")),
];

/// A song by name or by path. It holds no content: each call reads the file as it is then.
#[derive(Clone, Debug)]
pub struct SongFile {
    folders: Folders,
    name: String,
    source: SongSource,
}

#[derive(Clone, Debug)]
enum SongSource {
    Example(&'static str),
    File(Box<VersionedFolder>, StoredFile),
}

fn library_folder(folders: &Folders) -> VersionedFolder {
    VersionedFolder::new(folders, folders.songs(), SONG_FILES)
}

impl SongFile {
    /// The user's songs by name, then the examples that none of them hides.
    pub fn all(folders: &Folders) -> Result<Vec<Self>> {
        let folder = library_folder(folders);
        let mut songs: Vec<_> = folder.files()?.into_iter().map(|file| Self::on(folders, &folder, file)).collect();
        let is_free = |example: &Self| songs.iter().all(|own| !own.name.eq_ignore_ascii_case(&example.name));
        let examples: Vec<_> = Self::examples(folders).filter(is_free).collect();
        songs.extend(examples);
        Ok(songs)
    }

    /// One of the library's songs, whatever the case of its name.
    pub fn find(folders: &Folders, name: &str) -> Result<Self> {
        let folder = library_folder(folders);
        match folder.find(name) {
            Ok(file) => Ok(Self::on(folders, &folder, file)),
            Err(Error::NotFound { noun, name, mut near }) => {
                let examples = EXAMPLES.iter().map(|(name, _)| *name);
                near.extend(moondust_engine::near_matches(&name, examples).into_iter().map(Into::into));
                let example = Self::examples(folders).find(|example| example.name.eq_ignore_ascii_case(name.trim()));
                Ok(example.ok_or(Error::NotFound { noun, name, near })?)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// A file anywhere, or else a song of the library.
    pub fn at_path_or_named(folders: &Folders, argument: &Path) -> Result<Self> {
        let is_bare = argument.parent() == Some(Path::new(""));
        if let Some(name) = argument.to_str().filter(|_| is_bare && !argument.is_file()) {
            return Self::find(folders, name);
        }
        Self::at_path(folders, argument)
    }

    /// A file anywhere. It need not exist yet.
    pub fn at_path(folders: &Folders, path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).with_context(|| format!("cannot open {}", path.display()))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let folder = VersionedFolder::new(folders, path.parent().unwrap_or(&path), SONG_FILES);
        Ok(Self::on(folders, &folder, StoredFile { name, path }))
    }

    /// Whether a path has the ending of a song's file.
    pub fn is_song_path(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(SONG_FILES.extension))
    }

    /// Adds a song to the library, if it has no errors. An old one of that name is replaced only with `overwrite`.
    pub fn write(
        folders: &Folders,
        name: &str,
        text: &str,
        overwrite: bool,
        note: &EditNote,
    ) -> Result<(Self, LoadedSong)> {
        let folder = library_folder(folders);
        // Before the format line is added, so that errors count lines as the writer did.
        LoadedSong::from_text(folders, text).context("Nothing was written")?;
        let text = Song::with_format_line(text);
        if let Ok(old) = folder.find(name) {
            ensure!(overwrite, "The song {:?} exists. Choose another name, or set overwrite.", old.name);
            let old = Self::on(folders, &folder, old);
            return old.change(note, |_| Ok(text)).map(|loaded| (old, loaded));
        }
        let loaded = LoadedSong::from_text(folders, &text)?;
        let file = folder.lock()?.create(name, text.as_bytes())?;
        Ok((Self::on(folders, &folder, file), loaded))
    }

    /// The names in the trash, oldest first.
    pub fn deleted(folders: &Folders) -> Result<Vec<String>> {
        if !folders.songs().exists() {
            return Ok(Vec::new());
        }
        Ok(library_folder(folders).lock()?.deleted()?.into_iter().map(|deleted| deleted.name).collect())
    }

    /// Brings a song back from the trash, if it is there and its name is free.
    pub fn undelete(folders: &Folders, name: &str) -> Result<Option<Self>> {
        let folder = library_folder(folders);
        if folder.find(name).is_ok() {
            return Ok(None);
        }
        match folder.lock()?.undelete(name, None) {
            Err(Error::NotFound { .. }) => Ok(None),
            outcome => Ok(Some(Self::on(folders, &folder, outcome?))),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// `None` for an example.
    pub fn path(&self) -> Option<&Path> {
        if let SongSource::File(_, file) = &self.source { Some(&file.path) } else { None }
    }

    pub(crate) fn folders(&self) -> &Folders {
        &self.folders
    }

    pub fn text(&self) -> Result<String> {
        match &self.source {
            SongSource::Example(text) => Ok(song_text(text.as_bytes())),
            SongSource::File(folder, file) => {
                let bytes = folder.read(file)?;
                ensure!(
                    !bytes.starts_with(b"MThd"),
                    "{} is a MIDI file; import it to make a song",
                    file.path.display()
                );
                Ok(song_text(&bytes))
            }
        }
    }

    /// The song without its sounds, which need not be there.
    pub fn notes(&self) -> Result<Song> {
        Song::parse(&self.text()?).with_context(|| format!("song {:?}", self.name))
    }

    pub fn load(&self) -> Result<LoadedSong> {
        LoadedSong::from_text(&self.folders, &self.text()?).with_context(|| format!("song {:?}", self.name))
    }

    /// Replaces the text with what `edit` makes of it, as one step of the history, if the result has no errors.
    pub fn change(&self, note: &EditNote, edit: impl FnOnce(&str) -> Result<String>) -> Result<LoadedSong> {
        let (folder, file) = self.stored()?;
        let locked = folder.lock()?;
        let bytes = folder.read(file)?;
        let old = song_text(&bytes);
        let new = edit(&old)?;
        if !Song::is_only_unlocked(&old, &new) {
            self.refuse_if_read_only(&old)?;
        }
        let loaded = LoadedSong::from_text(&self.folders, &new).context("Nothing changed, as the result has errors")?;
        if new != old {
            let has_windows_line_ends = bytes.contains(&b'\r');
            locked.replace(
                file,
                if has_windows_line_ends { new.replace('\n', "\r\n") } else { new }.as_bytes(),
                note,
            )?;
        }
        Ok(loaded)
    }

    /// Takes back the last step and nothing else, if `allow` accepts the text that this would give.
    pub fn undo(&self, author: &str, allow: impl Fn(&str) -> Result<()>) -> Result<Version> {
        self.alter(|locked, file| {
            // Text typed since the step is kept, and may rest on it, as notes do on the track that the step added.
            let last = locked.history(file)?.versions.pop().map(|last| locked.version(file, last.id)).transpose()?;
            locked.undo_if(file, author, |bytes| {
                if last.is_some_and(|last| last != bytes) && self.notes().is_ok() {
                    Song::parse(&song_text(bytes)).context("What was typed into the song since needs that step")?;
                }
                allow(&song_text(bytes))
            })
        })
    }

    pub fn redo(&self, author: &str, allow: impl Fn(&str) -> Result<()>) -> Result<Version> {
        self.alter(|locked, file| locked.redo_if(file, author, |bytes| allow(&song_text(bytes))))
    }

    pub fn delete(&self) -> Result<()> {
        self.alter(|locked, file| Ok(locked.delete(file)?))
    }

    pub fn history(&self) -> Result<History> {
        let SongSource::File(folder, file) = &self.source else { return Ok(History::default()) };
        Ok(folder.lock()?.history(file)?)
    }

    /// The newest step's note, and the text before and after it.
    pub fn last_step(&self) -> Result<Option<(String, [String; 2])>> {
        let SongSource::File(folder, file) = &self.source else { return Ok(None) };
        Ok(folder.lock()?.last_edit(file)?.map(|(note, contents)| (note.text, contents.map(|bytes| song_text(&bytes)))))
    }

    fn alter<T>(&self, step: impl FnOnce(&LockedFolder, &StoredFile) -> Result<T>) -> Result<T> {
        let (folder, file) = self.stored()?;
        let locked = folder.lock()?;
        // A file that is not text, such as a misnamed MIDI file, can still be deleted.
        self.refuse_if_read_only(&self.text().unwrap_or_default())?;
        step(&locked, file)
    }

    fn refuse_if_read_only(&self, text: &str) -> Result<()> {
        ensure!(
            !Song::is_marked_read_only(text),
            "The song {:?} is marked read-only, so nothing changed. Work on a copy; or, if the musician asks for it, \
             take away its read_only line in an edit of its own.",
            self.name
        );
        Ok(())
    }

    fn stored(&self) -> Result<(&VersionedFolder, &StoredFile)> {
        match &self.source {
            SongSource::File(folder, file) => Ok((folder, file)),
            SongSource::Example(_) => bail!(Error::BuiltIn { name: self.name.clone() }),
        }
    }

    fn on(folders: &Folders, folder: &VersionedFolder, file: StoredFile) -> Self {
        Self {
            folders: folders.clone(),
            name: file.name.clone(),
            source: SongSource::File(Box::new(folder.clone()), file),
        }
    }

    fn examples(folders: &Folders) -> impl Iterator<Item = Self> {
        EXAMPLES.into_iter().map(|(name, text)| Self {
            folders: folders.clone(),
            name: name.into(),
            source: SongSource::Example(text),
        })
    }
}
