//! The song's position, which runs on by itself between the host's reports.

use crate::Transport;

const TEMPO_RANGE_BPM: (f64, f64) = (1.0, 1000.0);
/// A report this close to our own count is rounding. Following it would tie the sound to the host's block size.
const TOLERANCE_FRAMES: f64 = 2.0;

#[derive(Default)]
pub struct SongClock {
    /// As it stood at `anchor_frame`.
    transport: Transport,
    anchor_frame: u64,
}

impl SongClock {
    pub fn at(transport: Transport, anchor_frame: u64) -> SongClock {
        SongClock { transport, anchor_frame }
    }

    /// The clock to use from `frame` on, if the report is news.
    pub fn corrected(&self, reported: Transport, frame: u64, rate_hz: f32) -> Option<SongClock> {
        let counted = self.position_beats(frame, rate_hz);
        let has_tempo = reported.tempo_bpm.is_finite() && reported.tempo_bpm > 0.0;
        let tempo_bpm = if has_tempo { reported.tempo_bpm } else { Transport::default().tempo_bpm };
        let tempo_bpm = tempo_bpm.clamp(TEMPO_RANGE_BPM.0, TEMPO_RANGE_BPM.1);
        let error_frames = (reported.position_beats - counted).abs() * 60.0 / tempo_bpm * f64::from(rate_hz);
        let has_jumped = error_frames.is_finite() && error_frames > TOLERANCE_FRAMES;
        let position_beats = if has_jumped { reported.position_beats } else { counted };
        (has_jumped || tempo_bpm != self.transport.tempo_bpm || reported.playing != self.transport.playing).then_some(
            SongClock { transport: Transport { tempo_bpm, position_beats, ..reported }, anchor_frame: frame },
        )
    }

    pub fn tempo_bpm(&self) -> f64 {
        self.transport.tempo_bpm
    }

    /// `None` while the transport is stopped.
    pub fn playing_at_beats(&self, frame: u64, rate_hz: f32) -> Option<f64> {
        self.transport.playing.then(|| self.position_beats(frame, rate_hz))
    }

    fn position_beats(&self, frame: u64, rate_hz: f32) -> f64 {
        let elapsed_frames = if self.transport.playing { frame.saturating_sub(self.anchor_frame) } else { 0 };
        self.transport.position_beats + elapsed_frames as f64 * self.transport.tempo_bpm / (60.0 * f64::from(rate_hz))
    }
}
