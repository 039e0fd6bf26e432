//! An ADSR followed by a 3 ms lag. A curved stage is a straight line in each cell.
//!
//! The lag of a straight line has a closed form, so a cell is filled without a recurrence and long stages keep time.

use crate::dsp::grid::load;
use crate::dsp::prelude::*;

const LAG_S: f32 = 0.003;
/// For the attack and decay of a fast envelope, which the usual lag would swallow.
const FAST_LAG_S: f32 = 0.000_03;
/// A fully curved stage falls by 60 dB in its time: ln 1000.
const FULL_CURVE: f64 = 6.908;

/// How much of a decay or release is left, from 1 to 0, after a share of its time.
pub fn fall(curve: f32, progress: f32) -> f32 {
    let (steepness, progress) = (f64::from(curve) * FULL_CURVE, f64::from(progress.clamp(0.0, 1.0)));
    (if steepness > 0.0 { (steepness * (1.0 - progress)).exp_m1() / steepness.exp_m1() } else { 1.0 - progress }) as f32
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Adsr {
    pub attack_frames: f64,
    pub decay_frames: f64,
    pub sustain: f64,
    pub release_frames: f64,
    /// From 0 for straight lines to 1.
    pub curve: f64,
    pub is_fast: bool,
}

/// What the lag does over j frames, at index `CELL - 1 + j`. The padding lets a piece start anywhere in a vector.
struct Lag {
    /// The share of its starting error that is left.
    left: [f32; 2 * CELL],
    /// Its answer to a slope of 1.
    climbed: [f32; 2 * CELL],
}

/// The usual lag and the fast one.
pub struct Lags([Lag; 2]);

impl Lags {
    pub fn new(rate_hz: f32) -> Lags {
        Lags([LAG_S, FAST_LAG_S].map(|lag_s| Lag::new(lag_s, rate_hz)))
    }

    /// The share of a step that a control covers in one cell under the usual lag.
    pub fn share_per_cell(&self) -> f32 {
        1.0 - self.0[0].left[2 * CELL - 1]
    }
}

impl Lag {
    fn new(lag_s: f32, rate_hz: f32) -> Lag {
        let pole = f64::from(decay_per_frame(lag_s, rate_hz));
        let frames = |index: usize| index.saturating_sub(CELL - 1) as i32;
        let left = |index: usize| pole.powi(frames(index));
        let climbed = |index: usize| f64::from(frames(index)) - pole / (1.0 - pole) * (1.0 - left(index));
        Lag { left: std::array::from_fn(|i| left(i) as f32), climbed: std::array::from_fn(|i| climbed(i) as f32) }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum EnvelopeStage {
    Attack,
    Decay,
    Sustain,
    Release,
    #[default]
    Done,
}

/// As it stands before the frame at `anchor`.
#[derive(Clone, Copy, Default)]
pub struct EnvelopeGenerator {
    stage: EnvelopeStage,
    level: f64,
    slope: f64,
    /// In a stage that ends.
    frames_left: Option<usize>,
    /// In a curved stage: the level that it would settle on, past its goal, and the rate of its fall for each frame.
    floor: f64,
    fall_rate: f64,
    is_fast: bool,
    lagged: f32,
    anchor: usize,
}

impl EnvelopeGenerator {
    /// Moves the anchor. Whatever changes the envelope at an event comes after this.
    #[inline(always)]
    pub fn advance_to(&mut self, position: usize, adsr: &Adsr, lags: &Lags) {
        while self.anchor < position {
            let frames = (position - self.anchor).min(self.frames_left.unwrap_or(CELL));
            let (index, level, lag) = (CELL - 1 + frames, self.level as f32, &lags.0[usize::from(self.is_fast)]);
            self.lagged = level + (self.lagged - level) * lag.left[index] + self.slope as f32 * lag.climbed[index];
            self.level += self.slope * f64::from(frames as i32);
            self.anchor += frames;
            self.frames_left = self.frames_left.map(|left| left - frames);
            if self.frames_left == Some(0) {
                self.finish_stage(adsr);
            }
        }
    }

    #[inline(always)]
    pub fn end_cell(&mut self, adsr: &Adsr, lags: &Lags) {
        if self.frames_left.is_some() || self.lagged != self.level as f32 {
            self.advance_to(CELL, adsr, lags);
        }
        self.anchor = 0;
        if self.fall_rate > 0.0 {
            self.follow_curve();
        }
    }

    /// Aims at the curve's level at the end of the cell, or of the stage.
    fn follow_curve(&mut self) {
        let frames = (CELL - self.anchor).min(self.frames_left.unwrap_or(CELL)).max(1) as f64;
        self.slope = (self.level - self.floor) * (-self.fall_rate * frames).exp_m1() / frames;
    }

    /// The level after the lag, as it will be at the end of the cell if nothing happens.
    pub fn at_cell_end(mut self, adsr: &Adsr, lags: &Lags) -> f32 {
        self.advance_to(CELL, adsr, lags);
        self.lagged
    }

    #[cold]
    fn finish_stage(&mut self, adsr: &Adsr) {
        let next = match self.stage {
            EnvelopeStage::Attack => EnvelopeStage::Decay,
            EnvelopeStage::Decay | EnvelopeStage::Sustain => EnvelopeStage::Sustain,
            EnvelopeStage::Release | EnvelopeStage::Done => EnvelopeStage::Done,
        };
        if next == EnvelopeStage::Decay {
            self.level = 1.0;
        }
        self.enter(next, adsr);
    }

    fn enter(&mut self, stage: EnvelopeStage, adsr: &Adsr) {
        (self.stage, self.fall_rate) = (stage, 0.0);
        self.is_fast = adsr.is_fast && matches!(stage, EnvelopeStage::Attack | EnvelopeStage::Decay);
        let (goal, frames) = match stage {
            EnvelopeStage::Attack => (1.0, (1.0 - self.level) * adsr.attack_frames),
            EnvelopeStage::Decay if adsr.sustain >= self.level => return self.finish_stage(adsr),
            EnvelopeStage::Decay => {
                (adsr.sustain, (self.level - adsr.sustain) / (1.0 - adsr.sustain) * adsr.decay_frames)
            }
            EnvelopeStage::Release => (0.0, adsr.release_frames),
            EnvelopeStage::Sustain | EnvelopeStage::Done => {
                self.level = if stage == EnvelopeStage::Sustain { adsr.sustain } else { 0.0 };
                (self.slope, self.frames_left) = (0.0, None);
                return;
            }
        };
        let whole = |frames: f64| ((frames + 0.5) as u32).max(1);
        if stage == EnvelopeStage::Attack || adsr.curve == 0.0 || self.level <= goal {
            (self.slope, self.frames_left) =
                ((goal - self.level) / f64::from(whole(frames)), Some(whole(frames) as usize));
            return;
        }
        // A decay that is entered part of the way down takes what is left of the whole curve.
        let (top, length_frames) =
            if stage == EnvelopeStage::Decay { (1.0, adsr.decay_frames) } else { (self.level, frames) };
        let steepness = adsr.curve * FULL_CURVE;
        (self.floor, self.fall_rate) = (goal - (top - goal) / steepness.exp_m1(), steepness / length_frames.max(1.0));
        self.frames_left = Some(whole(((self.level - goal) / (goal - self.floor)).ln_1p() / self.fall_rate) as usize);
        self.follow_curve();
    }

    /// For a voice that was silent.
    pub fn start_fresh(&mut self, position: usize, adsr: &Adsr) {
        *self = EnvelopeGenerator { anchor: position, ..EnvelopeGenerator::default() };
        self.attack(adsr);
    }

    /// From the present level.
    pub fn attack(&mut self, adsr: &Adsr) {
        if adsr.is_fast {
            self.level = f64::from(self.lagged);
        }
        self.enter(EnvelopeStage::Attack, adsr);
    }

    /// From zero. The lag is kept, which turns the drop into a short dip. A fast envelope has too little lag for
    /// that, and starts from where it is.
    pub fn restart(&mut self, adsr: &Adsr) {
        self.level = 0.0;
        self.attack(adsr);
    }

    /// Takes the whole release time from the present level, even if it was releasing already.
    pub fn release(&mut self, adsr: &Adsr) {
        if self.stage != EnvelopeStage::Done {
            self.enter(EnvelopeStage::Release, adsr);
        }
    }

    pub fn retime(&mut self, before: &Adsr, now: &Adsr) {
        let is_affected = match self.stage {
            EnvelopeStage::Release => before.release_frames != now.release_frames,
            _ => before != now,
        };
        if is_affected {
            self.enter(self.stage, now);
        }
    }

    pub fn is_done(&self) -> bool {
        self.stage == EnvelopeStage::Done
    }

    pub fn is_releasing(&self) -> bool {
        self.stage == EnvelopeStage::Release
    }

    /// Before the lag.
    pub fn level(&self) -> f32 {
        self.level as f32
    }

    pub fn lagged(&self) -> f32 {
        self.lagged
    }

    #[inline(always)]
    pub fn render<S: Simd>(&self, simd: S, span: Span, adsr: &Adsr, lags: &Lags, output: &mut Frames) {
        self.render_piece(simd, lags, output);
        if self.frames_left.is_some_and(|left| self.anchor + left < span.end) {
            let mut piece = *self;
            while let Some(end) = piece.frames_left.map(|left| piece.anchor + left).filter(|&end| end < span.end) {
                piece.advance_to(end, adsr, lags);
                let mut values = Frames::ZEROS;
                piece.render_piece(simd, lags, &mut values);
                output[end..].copy_from_slice(&values[end..]);
            }
        }
    }

    #[inline(always)]
    fn render_piece<S: Simd>(&self, simd: S, lags: &Lags, output: &mut Frames) {
        let (level, shift, lag) = (self.level as f32, CELL - self.anchor.min(CELL), &lags.0[usize::from(self.is_fast)]);
        for at in Span::WHOLE.chunks::<S>() {
            let settling = load(simd, &lag.left, at + shift).mul_add(self.lagged - level, level);
            output.store(simd, at, load(simd, &lag.climbed, at + shift).mul_add(self.slope as f32, settling));
        }
    }
}
