//! The `.sdpreset` format: Space Dust's XML, with some root attributes and parameters of our own.
//!
//! Whatever a file holds that we don't understand is carried along, and written back as it was.

mod live_saves;
mod read;
mod revert;
mod routes;
mod value;
mod warnings;
mod write;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use moondust_engine::{Param, Patch};

use crate::disk::stable_hash;
use crate::text::decoded;
use crate::{Error, FileKind, read_limited, write_atomically};
use live_saves::LiveSaves;
use routes::UnknownRoute;
pub(crate) use xml::root_attribute;

/// A Space Dust V2 preset holds about 1 MB for each of a few dozen samples.
pub(crate) const PRESET_FILES: FileKind = FileKind { noun: "preset", extension: "sdpreset", max_bytes: 256 << 20 };

const ROOT: &str = "PARAMETERS";
const NAME_ATTRIBUTE: &str = "presetName";
const TAGS_ATTRIBUTE: &str = "moondustTags";
const DESCRIPTION_ATTRIBUTE: &str = "moondustDescription";
const MACRO_ATTRIBUTES: [&str; 4] = ["moondustMacro1", "moondustMacro2", "moondustMacro3", "moondustMacro4"];
/// A file without it is of format 1, which is still written wherever it is enough.
const FORMAT_ATTRIBUTE: &str = "moondustFormat";
const FORMAT: u32 = 2;
/// All that format 1 had besides Space Dust's parameters.
const FORMAT_1_ADDITIONS: [Param; 4] =
    [Param::OscillatorQuality, Param::Polyphony, Param::VelocityToCutoff, Param::VelocityToVolume];
const LIVE_SAVES_ATTRIBUTE: &str = "moondustLiveSaves";

/// A sound, and all else that its file holds. Cheap to clone, however large the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    pub patch: Patch,
    pub tags: Vec<String>,
    pub description: String,
    /// Empty for a macro that has no name.
    pub macro_names: [String; 4],
    recorded_name: String,
    unplayable: BTreeMap<Param, Unplayable>,
    live_saves: LiveSaves,
    unknown: Arc<UnknownParts>,
}

/// A value that the engine cannot take, such as a V2 filter type. It is written back while its stand-in is unchanged.
#[derive(Clone, Debug, PartialEq)]
struct Unplayable {
    text: String,
    stand_in: f32,
}

type Attributes = Vec<(String, String)>;

/// The parts of a file that mean nothing to us.
#[derive(Clone, Debug, Default, PartialEq)]
struct UnknownParts {
    /// Comments and processing instructions outside the root, as XML.
    preamble: Vec<String>,
    root_attributes: Attributes,
    /// The number of a format that is later than ours.
    later_format: Option<u32>,
    routes: Vec<UnknownRoute>,
    /// What a known `PARAM` has besides its id and value. One that has an entry here is always written.
    param_extras: BTreeMap<Param, ParamExtras>,
    children: Vec<UnknownChild>,
    unknown_ids: Vec<String>,
    /// Children other than `PARAM` that are not empty.
    unknown_elements: Vec<String>,
    /// Given more than once, with different values.
    repeated: Vec<Param>,
}

/// A child of the root.
#[derive(Clone, Debug, PartialEq)]
enum UnknownChild {
    Xml(Arc<str>),
    /// One that was too large to hold for nothing. The hash still shows when it changes.
    LeftOut {
        hash: u64,
    },
}

impl UnknownChild {
    fn new(xml: &str, samples: Samples) -> UnknownChild {
        /// Far more than any element but one with samples in it.
        const MOST_HELD_BYTES: usize = 16 << 10;
        if samples == Samples::LeaveOut && xml.len() > MOST_HELD_BYTES {
            return UnknownChild::LeftOut { hash: stable_hash(xml.as_bytes()) };
        }
        UnknownChild::Xml(xml.into())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Samples {
    Keep,
    LeaveOut,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct ParamExtras {
    attributes: Attributes,
    inner_xml: String,
}

impl Preset {
    pub fn new(patch: Patch) -> Preset {
        Preset { patch, ..Preset::default() }
    }

    pub fn read(path: &Path) -> Result<Preset, Error> {
        Preset::parse(&read_limited(path, PRESET_FILES.max_bytes)?, &path.display().to_string())
    }

    /// For those that play or list a preset, and have no use for megabytes of Space Dust V2 samples.
    /// Such a preset cannot be saved.
    pub fn read_without_samples(path: &Path) -> Result<Preset, Error> {
        let bytes = read_limited(path, PRESET_FILES.max_bytes)?;
        Preset::parse_with(&bytes, &path.display().to_string(), Samples::LeaveOut)
    }

    /// Reads a file's content. `file` names it in errors.
    pub fn parse(bytes: &[u8], file: &str) -> Result<Preset, Error> {
        Preset::parse_with(bytes, file, Samples::Keep)
    }

    /// This preset as [`read_without_samples`](Self::read_without_samples) would give it.
    pub fn without_samples(&self) -> Preset {
        let mut light = self.clone();
        for child in &mut Arc::make_mut(&mut light.unknown).children {
            if let UnknownChild::Xml(xml) = child {
                *child = UnknownChild::new(xml, Samples::LeaveOut);
            }
        }
        light
    }

    /// Takes all that makes the sound of `other`, with its samples and whatever else Moondust cannot play.
    /// The tags and the description stay.
    pub fn take_sound_of(&mut self, other: &Preset) {
        let Preset { tags, description, recorded_name, live_saves, .. } = std::mem::take(self);
        *self = Preset { tags, description, recorded_name, live_saves, ..other.clone() };
    }

    /// The content of a file for this preset under `name`, with a value for each of Space Dust's parameters.
    pub fn to_xml(&self, name: &str) -> String {
        write::xml(self, name)
    }

    /// Writes a file atomically, over any that is there and without history. The file's name is the preset's.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        write_atomically(path, &self.without_live_saves().file_content(&name)?)
    }

    /// The name written inside the file. In a `current.sdpreset` it tells which preset is loaded.
    pub fn recorded_name(&self) -> &str {
        &self.recorded_name
    }

    /// What the file asks for that Moondust cannot reproduce, a sentence each. Show them to whoever plays it.
    pub fn warnings(&self) -> Vec<String> {
        warnings::sentences(self)
    }

    /// A sentence for a preset that is heard through parts which the original Space Dust lacks. Show it to whoever
    /// saves or looks into the preset.
    pub fn space_dust_warning(&self) -> Option<String> {
        warnings::lacking_in_space_dust(self)
    }

    /// Sets a value that the user chose. Unlike assigning to `patch`, this replaces a V2 choice even with the
    /// value that was standing in for it.
    pub fn set(&mut self, param: Param, value: f32) {
        self.patch.set(param, value);
        self.unplayable.remove(&param);
    }

    /// Takes some values exactly as another preset has them, V2 choices included. This is how to undo `set`.
    pub fn copy_values(&mut self, other: &Preset, params: impl IntoIterator<Item = Param>) {
        for param in params {
            self.set(param, other.patch[param]);
            self.unplayable.extend(other.unplayable(param).map(|kept| (param, kept.clone())));
        }
    }

    /// Tags from comma-separated text: trimmed, in lower case and without repeats.
    pub fn split_tags(text: &str) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        // A list may be pasted one to a line, and XML cannot hold the other control characters.
        let ends_tag = |letter: char| letter.is_control() || ",;\u{fffe}\u{ffff}".contains(letter);
        let tags = text.split(ends_tag).map(|tag| tag.trim().to_lowercase());
        tags.filter(|tag| !tag.is_empty() && seen.insert(tag.clone())).collect()
    }

    /// Like `to_xml`, but refuses to lose samples.
    pub(crate) fn file_content(&self, name: &str) -> Result<Vec<u8>, Error> {
        if self.unknown.children.iter().any(|child| matches!(child, UnknownChild::LeftOut { .. })) {
            return Err(Error::SamplesLeftOut { name: name.to_owned() });
        }
        Ok(self.to_xml(name).into())
    }

    fn parse_with(bytes: &[u8], file: &str, samples: Samples) -> Result<Preset, Error> {
        PRESET_FILES.check_size(bytes, file)?;
        let text = decoded(bytes);
        read::preset(&text, samples).map_err(|error| error.in_file(file, &text))
    }

    /// The parameters that came with format 2, and are off their default.
    fn format_2_params(&self) -> impl Iterator<Item = Param> {
        let is_new = |param: &Param| param.is_added() && !FORMAT_1_ADDITIONS.contains(param);
        Param::ALL.into_iter().filter(is_new).filter(|&param| self.patch[param] != param.default_value())
    }

    fn unplayable(&self, param: Param) -> Option<&Unplayable> {
        self.unplayable.get(&param).filter(|kept| kept.stand_in == self.patch[param])
    }
}
