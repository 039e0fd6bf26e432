//! Ducking: a track dips at each note of another. It follows the notes and not the audio, so the depth is exact, the
//! dip is down when the note starts, and a muted track still causes it.

use std::f64::consts::PI;

use super::error::{SongError, choices};
use super::fields::{Field, parse_number, same_name};
use super::{Song, Track};
use crate::pattern::note_value;
use crate::time::{Ticks, to_beats};

/// The dip starts this long before the note, which is slow enough not to click on a bass.
const ATTACK_S: f64 = 0.005;
const DEFAULT_DEPTH_DB: f64 = 6.0;
const DEFAULT_RELEASE: Release = Release::Seconds(0.2);
const DEEPEST_DB: f64 = 96.0;
const RELEASE_RANGE_S: std::ops::RangeInclusive<f64> = 0.01..=10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Release {
    Seconds(f64),
    NoteValue(Ticks),
}

/// A track's `duck`.
#[derive(Clone, Debug, PartialEq)]
pub struct Duck {
    pub by: usize,
    depth_db: f64,
    release: Release,
    line: usize,
}

impl Duck {
    /// `names` are those of all tracks.
    pub fn read(field: &Field, names: &[&str]) -> Result<Self, SongError> {
        let fields = field.table("a table such as { by = \"kick\", depth = \"9 dB\", release = \"180 ms\" }")?;
        fields.allow_only("a setting of duck", &["by", "depth", "release"])?;
        let by = fields.get("by").ok_or_else(|| field.bad_value("the track that causes it, such as by = \"kick\","))?;
        let known = choices(&by.text()?, names.iter().copied());
        let depth = |field: &Field| {
            // "9 dB" and "-9 dB" can only mean the same dip.
            let parse = |text: &str| parse_number(text, "dB").map(f64::abs).filter(|&db| db <= DEEPEST_DB);
            field.parsed(&format!("a depth from 0 to {DEEPEST_DB} dB"), parse)
        };
        let release = |field: &Field| field.parsed("10 ms to 10 s, or a note value such as \"1/8\",", read_release);
        Ok(Self {
            by: by
                .parsed(&format!("a track's name ({known})"), |by| names.iter().position(|name| same_name(name, by)))?,
            depth_db: fields.read("depth", depth)?.unwrap_or(DEFAULT_DEPTH_DB),
            release: fields.read("release", release)?.unwrap_or(DEFAULT_RELEASE),
            line: field.line(),
        })
    }
}

/// A bare number is in milliseconds.
fn read_release(text: &str) -> Option<Release> {
    let seconds = parse_number(text, "ms").map(|ms| ms / 1000.0).or_else(|| parse_number(text, "s"));
    match seconds {
        Some(seconds) => RELEASE_RANGE_S.contains(&seconds).then_some(Release::Seconds(seconds)),
        None => note_value(text).map(Release::NoteValue),
    }
}

pub fn forbid_circles(tracks: &[Track]) -> Result<(), SongError> {
    let cause = |track: usize| tracks[track].duck.as_ref();
    for (track, duck) in (0..tracks.len()).filter_map(|track| Some((track, cause(track)?))) {
        let chain: Vec<_> =
            std::iter::successors(Some(duck.by), |&by| Some(cause(by)?.by)).take(tracks.len()).collect();
        if let Some(end) = chain.iter().position(|&by| by == track) {
            let names: Vec<_> = [track].iter().chain(&chain[..=end]).map(|&each| tracks[each].name.as_str()).collect();
            let circle = names.join(", ducked by ");
            return Err(SongError::at(
                duck.line,
                format!("found a circle ({circle}), expected one track to lead without a duck"),
            ));
        }
    }
    Ok(())
}

/// A duck through the whole song.
#[derive(Clone, Debug)]
pub struct Dips {
    depth_db: f64,
    /// When each dip is deepest, and when it is over, in order.
    spans_s: Vec<(f64, f64)>,
}

impl Dips {
    pub fn new(song: &Song, duck: &Duck) -> Self {
        let seconds_at = |at| song.tempo.seconds_at(to_beats(at));
        let span = |down| match duck.release {
            Release::Seconds(release_s) => (seconds_at(down), seconds_at(down) + release_s),
            Release::NoteValue(length) => (seconds_at(down), seconds_at(down + length)),
        };
        let mut spans_s: Vec<_> = song.strikes(duck.by).map(|strike| span(strike.down)).collect();
        spans_s.sort_by(|first, second| first.0.total_cmp(&second.0));
        spans_s.dedup();
        Self { depth_db: duck.depth_db, spans_s }
    }

    /// Notes from `end_s` on are not played. Both slopes are half a cosine, in dB.
    pub fn gain_db(&self, at_s: f64, end_s: f64) -> f32 {
        let next = self.spans_s.partition_point(|&(start_s, _)| start_s <= at_s && start_s < end_s);
        let released = self.spans_s[..next].last().map(|&(start_s, over_s)| (at_s - start_s) / (over_s - start_s));
        let coming = self.spans_s.get(next).filter(|it| it.0 < end_s).map(|it| (it.0 - at_s) / ATTACK_S);
        let distance = released.into_iter().chain(coming).fold(1.0, f64::min);
        (-self.depth_db * 0.5 * (1.0 + (PI * distance).cos())) as f32
    }
}
