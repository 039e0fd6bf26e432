//! Opens an audio file with symphonia, and puts its faults into words.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::probe::{Probe, ProbeOptions};
use symphonia::core::formats::well_known::{
    FORMAT_ID_ADTS, FORMAT_ID_AIFF, FORMAT_ID_FLAC, FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3, FORMAT_ID_OGG,
    FORMAT_ID_WAVE,
};
use symphonia::core::formats::{FormatId, FormatReader, Track};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadBytes, ReadOnlySource};

const FORMATS: &str = "WAV, AIFF, FLAC, MP3 and Ogg Vorbis can be read, and so can M4A and CAF with AAC or ALAC; \
                       RF64, Wave64, Opus and WMA cannot";
const NO_LENGTH: &str = "its header gives no true length, as when a recording is piped or never finished";
/// Files with these endings may start in the middle of a frame, or after padding. In any other, searching on for a
/// frame would only find false ones among the samples of a format that cannot be read.
const SEARCHED_EXTENSIONS: [&str; 6] = ["mp3", "mp2", "aac", "flac", "ogg", "oga"];
const UNSEARCHED_BYTES: u32 = 8;

pub(super) struct Container {
    pub reader: Box<dyn FormatReader>,
    pub file_bytes: u64,
    /// Where the first packet is.
    pub audio_start: u64,
}

impl Container {
    pub fn open(path: &Path) -> Result<Container, String> {
        let found = std::fs::metadata(path).map_err(|error| error.to_string())?;
        if !found.is_file() || found.len() == 0 {
            return Err(if found.is_file() { "the file is empty" } else { "it is not a file" }.into());
        }
        // Some readers seek past the sound to its tags, and so give up on a file that is cut short.
        let (first_look, could_seek) = match probe(path, true) {
            Ok(reader) => (reader, true),
            Err(fault) => (probe(path, false).map_err(|_| explain(fault))?, false),
        };
        // Where these state no length, symphonia guesses one from a file that it can seek in, and stops there.
        let guessed = [FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3, FORMAT_ID_ADTS];
        let may_seek = could_seek && !guessed.contains(&first_look.format_info().format);
        let audio_start = first_look.into_inner().pos();
        Ok(Container { reader: probe(path, may_seek).map_err(explain)?, file_bytes: found.len(), audio_start })
    }

    /// The first audio track that can be decoded.
    pub fn audio_track(&self) -> Result<(Track, Box<dyn AudioDecoder>), String> {
        let mut fault = None;
        for track in self.reader.tracks() {
            let Some(params) = track.codec_params.as_ref().and_then(|params| params.audio()) else { continue };
            match symphonia::default::get_codecs().make_audio_decoder(params, &Default::default()) {
                Ok(decoder) => return Ok((track.clone(), decoder)),
                Err(found) => fault = Some(found),
            }
        }
        Err(explain(fault.unwrap_or(Fault::Unsupported("core: no audio track"))))
    }

    pub fn format(&self) -> FormatId {
        self.reader.format_info().format
    }

    pub fn is_mpeg(&self) -> bool {
        [FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3].contains(&self.format())
    }

    /// How many bytes after `audio_start` may be tags and headers. `None` where packets are spread through the file.
    pub fn most_other_bytes(&self, packets: u64, is_length_known: bool) -> Option<u64> {
        const TAG_BYTES: u64 = 2 << 10;
        const ADTS_HEADER_BYTES: u64 = 9;
        match self.format() {
            FORMAT_ID_FLAC => Some(TAG_BYTES / 4),
            FORMAT_ID_MP1 | FORMAT_ID_MP2 | FORMAT_ID_MP3 => Some(TAG_BYTES),
            FORMAT_ID_ADTS => Some(TAG_BYTES + ADTS_HEADER_BYTES * packets),
            // The length of an Ogg file is found from its last pages, unless those are damaged.
            FORMAT_ID_OGG if !is_length_known => Some(TAG_BYTES / 8 + 2 * packets + self.file_bytes / 50),
            // Editors append overviews and pictures to these.
            FORMAT_ID_WAVE | FORMAT_ID_AIFF => Some((128 << 10).max(self.file_bytes / 20)),
            _ => None,
        }
    }
}

fn probe(path: &Path, may_seek: bool) -> Result<Box<dyn FormatReader>, Fault> {
    let mut options = ProbeOptions::default();
    if !super::has_extension(path, &SEARCHED_EXTENSIONS) {
        options.max_probe_depth = UNSEARCHED_BYTES;
    }
    let mut probe = Probe::new_with_options(&options);
    symphonia::default::register_enabled_formats(&mut probe);
    let file = File::open(path)?;
    let source: Box<dyn MediaSource> = if may_seek { Box::new(file) } else { Box::new(ReadOnlySource::new(file)) };
    let source = MediaSourceStream::new(source, Default::default());
    probe.probe(&Default::default(), source, Default::default(), Default::default())
}

pub(super) fn is_end_of_file(fault: &Fault) -> bool {
    matches!(fault, Fault::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

pub(super) fn explain(fault: Fault) -> String {
    match fault {
        _ if is_end_of_file(&fault) => "it is cut short".into(),
        Fault::IoError(error) if error.kind() == ErrorKind::InvalidInput => NO_LENGTH.into(),
        Fault::DecodeError(what) if what.contains("invalid riff length") => NO_LENGTH.into(),
        Fault::IoError(error) => error.to_string(),
        Fault::Unsupported(what) if what.starts_with("core (probe)") => {
            format!("it is not audio of a supported kind ({FORMATS})")
        }
        Fault::Unsupported(what) if what.starts_with("core") => {
            format!("it holds no audio in a supported encoding ({FORMATS})")
        }
        Fault::Unsupported(what) if what.contains("missing") => {
            format!("it is cut short, or its recording was never finished ({what})")
        }
        Fault::Unsupported(what) if what.contains("aac too complex") => {
            "it is AAC with more than two channels or of a profile other than LC, which is not supported".into()
        }
        Fault::Unsupported(what) => format!("this variant of its format is not supported ({what})"),
        Fault::LimitError(what) => format!("it is past a limit of the decoder ({what})"),
        fault => format!("it is damaged ({fault})"),
    }
}
