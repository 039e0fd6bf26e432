//! Reads audio files a block at a time, so their length does not matter to memory.

mod container;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use moondust_engine::RATE_RANGE_HZ;
use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::Track;
use symphonia::core::formats::well_known::{FORMAT_ID_CAF, FORMAT_ID_FLAC, FORMAT_ID_MKV, FORMAT_ID_OGG};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use crate::{Audio, Budget, Error, peak};
use container::{Container, explain, is_end_of_file};

const LONGEST_S: u64 = 4 * 3600;
/// Float files may pass full scale, but 120 dB over it is not sound.
const LARGEST_SAMPLE: f32 = 1e6;
/// Lengths and times in a file may be off by this much, with nothing lost.
const TOLERANCE_S: f64 = 0.005;
const EXTENSIONS: [&str; 21] = [
    "wav", "wave", "aif", "aiff", "aifc", "flac", "mp3", "mp2", "ogg", "oga", "opus", "m4a", "mp4", "aac", "wma",
    "caf", "mka", "webm", "rf64", "w64", "wv",
];

/// Whether a name ends as audio files do, including kinds that cannot be read.
pub fn is_audio_name(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// A mono or stereo file of any kind that symphonia reads, told by its content.
pub(crate) struct AudioFile {
    path: PathBuf,
    container: Container,
    track: Track,
    decoder: Box<dyn AudioDecoder>,
    channels: usize,
    /// Of all the pieces so far, in a file that is several joined together.
    stated_s: Option<f64>,
    tally: ReadTally,
    ending: Option<FileEnding>,
    block: Audio,
    /// The first block is decoded on opening, as only it tells the true rate and channels.
    is_block_unread: bool,
}

#[derive(Default)]
struct ReadTally {
    frames: u64,
    packets: u64,
    packet_bytes: u64,
    damaged_packets: u64,
    longest_packet_frames: u64,
    /// When the next packet should start.
    next_time: Option<Timestamp>,
}

enum FileEnding {
    Reached,
    /// Why the rest cannot be read.
    Early(String),
}

/// The samples of one packet.
struct DecodedPacket {
    rate_hz: u32,
    channels: Vec<Vec<f32>>,
}

impl From<GenericAudioBufferRef<'_>> for DecodedPacket {
    fn from(decoded: GenericAudioBufferRef) -> DecodedPacket {
        let mut channels = Vec::new();
        decoded.copy_to_vecs_planar(&mut channels);
        DecodedPacket { rate_hz: decoded.spec().rate(), channels }
    }
}

impl AudioFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (container, (track, decoder)) = guarded(|| {
            let container = Container::open(path)?;
            container.audio_track().map(|track| (container, track))
        })
        .map_err(|why| refusal(path, why))?;
        let mut file = Self {
            path: path.into(),
            stated_s: stated_seconds(&track, container.file_bytes),
            container,
            track,
            decoder,
            channels: 0,
            tally: ReadTally::default(),
            ending: None,
            block: Audio::empty(0),
            is_block_unread: true,
        };
        if !file.decode()? {
            let why = match file.ending {
                Some(FileEnding::Early(why)) => why,
                _ if file.tally.damaged_packets > 0 => "it is damaged: none of it can be decoded".into(),
                _ => "it holds no audio; it may be cut short, or its recording was never finished".into(),
            };
            return Err(refusal(path, why));
        }
        if let Some(seconds) = file.stated_s.filter(|&seconds| seconds > LONGEST_S as f64) {
            return Err(refusal(path, format!("it lasts {seconds:.0} s, and the limit is {LONGEST_S} s")));
        }
        Ok(file)
    }

    pub fn rate_hz(&self) -> u32 {
        self.block.rate_hz
    }

    /// 1 or 2. Blocks always have two, which are equal for a mono file.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The length that the file's header gives, if any.
    pub fn stated_seconds(&self) -> Option<f64> {
        self.stated_s
    }

    /// `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<&Audio>, Error> {
        let has_block = std::mem::take(&mut self.is_block_unread) || self.decode()?;
        Ok(has_block.then_some(&self.block))
    }

    /// A sentence on what has been left out of the audio so far, if anything.
    pub fn damage(&self) -> Option<String> {
        let read_s = self.read_seconds();
        match (&self.ending, self.tally.damaged_packets) {
            (Some(FileEnding::Early(why)), _) => {
                Some(format!("Only the first {read_s:.2} s of the file could be read: {why}."))
            }
            (None, 0) => None,
            (Some(FileEnding::Reached), 0) => self.shortfall(),
            (_, 1) => Some("The file is damaged: a stretch of it could not be decoded.".into()),
            (_, count) => Some(format!("The file is damaged: {count} stretches of it could not be decoded.")),
        }
    }

    /// Reads at most `max_s` seconds from `start_s` on into memory.
    pub fn read(&mut self, start_s: f64, max_s: f64, budget: &Budget) -> Result<Audio, Error> {
        let mut audio = Audio::empty(self.rate_hz());
        let [mut to_skip, wanted] =
            [start_s, max_s].map(|seconds| (seconds * f64::from(audio.rate_hz)).round() as usize);
        while audio.frames() < wanted
            && let Some(block) = self.next_block()?
        {
            budget.check()?;
            let from = to_skip.min(block.frames());
            let to = block.frames().min(from.saturating_add(wanted - audio.frames()));
            audio.append(&block.left[from..to], &block.right[from..to]);
            to_skip -= from;
        }
        if audio.frames() == 0 && wanted > 0 {
            let damage = self.damage().map(|damage| format!(". {}", damage.trim_end_matches('.'))).unwrap_or_default();
            let why = format!("it ends at {:.2} s, before the start at {start_s} s{damage}", self.read_seconds());
            return Err(refusal(&self.path, why));
        }
        Ok(audio)
    }

    /// Readers skip what they do not recognise, so what was read is held against the file's stated length and its size.
    fn shortfall(&self) -> Option<String> {
        let (container, tally, read_s) = (&self.container, &self.tally, self.read_seconds());
        let stated_s = self.stated_s.unwrap_or(0.0);
        let missing_s = (stated_s - read_s).max(0.0);
        let unread_bytes = container.file_bytes.saturating_sub(container.audio_start + tally.packet_bytes);
        let missing_bytes = (2.0 * missing_s / read_s * tally.packet_bytes as f64) as u64;
        let most_other_bytes = container.most_other_bytes(tally.packets, self.stated_s.is_some());
        // Of a second FLAC recording, only the frames whose numbers go on from the first's are read. And the length
        // that is found for an Ogg file ends at a damaged page.
        let is_overrun = [FORMAT_ID_FLAC, FORMAT_ID_OGG].contains(&container.format())
            && self.stated_s.is_some_and(|stated_s| read_s > stated_s + 0.05);
        if is_overrun || most_other_bytes.is_some_and(|most| unread_bytes.saturating_sub(most) > missing_bytes) {
            return Some(format!(
                "Only part of the file was read, {read_s:.2} s: the rest may be a second recording, a change of \
                 format, a picture, or damaged."
            ));
        }
        // Some programs count a CAF file's last packet as whole.
        let overstated_frames = if container.format() == FORMAT_ID_CAF { tally.longest_packet_frames } else { 0 };
        (missing_s > TOLERANCE_S + overstated_frames as f64 / f64::from(self.rate_hz())).then(|| {
            format!("The file is cut short or damaged: only {read_s:.2} s of a stated {stated_s:.2} s could be read.")
        })
    }

    fn read_seconds(&self) -> f64 {
        self.tally.frames as f64 / f64::from(self.rate_hz())
    }

    /// False at the end. A fault after the first block only ends the file early.
    fn decode(&mut self) -> Result<bool, Error> {
        if self.ending.is_some() {
            return Ok(false);
        }
        match guarded(|| self.next_samples()) {
            Ok(Some(decoded)) => self.take(decoded).map_err(|why| refusal(&self.path, why))?,
            Ok(None) => self.ending = Some(FileEnding::Reached),
            Err(why) => self.ending = Some(FileEnding::Early(why)),
        }
        Ok(self.ending.is_none())
    }

    fn next_samples(&mut self) -> Result<Option<DecodedPacket>, String> {
        while let Some(packet) = self.next_packet()? {
            let decoded = match self.decoder.decode(&packet).map(DecodedPacket::from) {
                Ok(decoded) => Some(decoded),
                Err(Fault::DecodeError(_) | Fault::IoError(_)) => self.decode_in_new_format(&packet)?,
                // Damage in a file that began well can look like an unknown feature.
                Err(Fault::Unsupported(_)) if self.tally.frames > 0 => None,
                Err(fault) => return Err(explain(fault)),
            };
            let Some(decoded) = decoded else {
                self.tally.damaged_packets += 1;
                continue;
            };
            if self.tally.frames > 0 && decoded.rate_hz != self.rate_hz() {
                return Err(format!("its sample rate changes from {} to {} Hz", self.rate_hz(), decoded.rate_hz));
            }
            if self.tally.frames > 0 && decoded.channels.len() > self.channels {
                return Err(format!("it changes from {} to {} channels", self.channels, decoded.channels.len()));
            }
            if decoded.channels.iter().any(|channel| !channel.is_empty()) {
                return Ok(Some(decoded));
            }
        }
        Ok(None)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.container.reader.next_packet() {
                Ok(Some(mut packet)) if packet.track_id == self.track.id => {
                    self.count(&packet);
                    // Joined MP3 files state the first one's length, and all that follows would be cut as padding.
                    if self.container.is_mpeg() && packet.trim_end.get() > self.track.padding.unwrap_or(0).into() {
                        packet.trim_end = Duration::ZERO;
                    }
                    return Ok(Some(packet));
                }
                Ok(Some(_)) => {}
                Ok(None) => return Ok(None),
                // A file that was written to a pipe ends so too. Only Ogg and Matroska mark their end.
                Err(fault)
                    if is_end_of_file(&fault) && ![FORMAT_ID_OGG, FORMAT_ID_MKV].contains(&self.container.format()) =>
                {
                    return Ok(None);
                }
                // A chained Ogg file goes on with another piece.
                Err(Fault::ResetRequired) => {
                    (self.track, self.decoder) =
                        self.container.audio_track().map_err(|why| format!("from there on, {why}"))?;
                    self.tally.next_time = None;
                    let piece_s = stated_seconds(&self.track, self.container.file_bytes);
                    self.stated_s = self.stated_s.map(|so_far_s| so_far_s + piece_s.unwrap_or(0.0)).or(piece_s);
                }
                Err(fault) => return Err(explain(fault)),
            }
        }
    }

    fn count(&mut self, packet: &Packet) {
        let tally = &mut self.tally;
        tally.packets += 1;
        tally.packet_bytes += packet.data.len() as u64;
        if self.container.format() == FORMAT_ID_OGG {
            // Its reader skips a damaged page, which shows only as a leap in time.
            let leap = tally.next_time.and_then(|expected| packet.pts.duration_from(expected));
            tally.damaged_packets += u64::from(leap.is_some_and(|leap| leap.get() > tally.longest_packet_frames));
            tally.next_time = packet.pts.checked_add(packet.dur).filter(|_| tally.frames > 0 && packet.dur.get() > 0);
        }
    }

    /// An MP3 decoder takes a change of rate or channels for damage. A new one tells the two apart.
    fn decode_in_new_format(&mut self, packet: &Packet) -> Result<Option<DecodedPacket>, String> {
        if !self.container.is_mpeg() {
            return Ok(None);
        }
        let (_, mut decoder) = self.container.audio_track()?;
        let old_format = self.decoder.last_decoded().spec().clone();
        let decoded = decoder.decode(packet).ok().filter(|it| *it.spec() != old_format).map(DecodedPacket::from);
        if decoded.is_some() {
            self.decoder = decoder;
        }
        Ok(decoded)
    }

    /// Checks one packet's samples, and makes them the present block.
    fn take(&mut self, decoded: DecodedPacket) -> Result<(), String> {
        let DecodedPacket { rate_hz, channels } = decoded;
        let ([left @ right] | [left, right]) = &channels[..] else {
            return Err(format!("it has {} channels, and only mono and stereo can be measured", channels.len()));
        };
        if !RATE_RANGE_HZ.contains(&(rate_hz as f32)) {
            return Err(Error::Rate(rate_hz).to_string());
        }
        if !channels.iter().all(|channel| (0.0..=LARGEST_SAMPLE).contains(&peak(channel))) {
            return Err("it is damaged: it holds samples that are not numbers, or absurdly large".into());
        }
        self.tally.frames += left.len() as u64;
        self.tally.longest_packet_frames = self.tally.longest_packet_frames.max(left.len() as u64);
        if self.tally.frames > LONGEST_S * u64::from(rate_hz) {
            return Err(format!("it lasts over {LONGEST_S} s, which is the limit"));
        }
        self.channels = self.channels.max(channels.len());
        self.block = Audio { rate_hz, left: left.clone(), right: right.clone() };
        Ok(())
    }
}

fn stated_seconds(track: &Track, file_bytes: u64) -> Option<f64> {
    let rate_hz = track.codec_params.as_ref()?.audio()?.sample_rate?;
    // A WAV file that was written to a pipe states the largest size there is.
    let frames = track.num_frames.filter(|&frames| frames < (1 << 28) || frames < 16 * file_bytes)?;
    Some(frames as f64 / f64::from(rate_hz))
}

fn refusal(path: &Path, reason: impl Into<String>) -> Error {
    Error::AudioFile { path: path.into(), reason: reason.into() }
}

/// A decoder may panic on a damaged file.
fn guarded<T>(read: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("it is damaged in a way that stops the decoder".into()))
}
