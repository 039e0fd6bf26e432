//! One voice, up to its filters: pitch, oscillators and envelopes. These have no feedback, so their vectors run along
//! time and a lone voice fills every lane.

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use super::envelope::{Adsr, EnvelopeGenerator};
use super::glide::Glide;
use super::note::SoundingNote;
use super::oscillator::{Oscillator, Speed};
use super::settings::{Constants, HIGHEST_HZ, LOWEST_HZ, VoiceSettings};
use super::stack::{OscillatorStack, Outputs, StackScratch};
use crate::dsp::follower::Follower;
use crate::dsp::prelude::*;
use crate::dsp::set_bits;
use crate::menus::Waveform;
use crate::params::route::PITCH_SPAN_SEMITONES;
use crate::routing::Travels;
use crate::shared_lfos::{SharedLfos, Swept};
use crate::{InstructionSet, RouteTarget};

const MIDDLE_C_HZ: f32 = 261.626;
/// The centre of a 14-bit range. It puts the cutoff 0.15 cent sharp, which sets how an oscillating filter beats.
const SLIDE_AT_REST: f32 = 1.0 / 16_383.0;
/// Lets the lagged level and any ringing go without a tick.
const END_FADE_S: f32 = 0.004;

/// The most that routes can raise a voice: 12 dB.
const LOUDEST_ROUTED_GAIN: f32 = 4.0;

/// What a voice is rendered with.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub constants: &'a Constants,
    pub settings: &'a VoiceSettings,
    pub lfos: &'a SharedLfos,
}

/// What routes do to a voice as a whole, as factors.
#[derive(Clone, Copy)]
struct RoutedFactors {
    pitch: Follower,
    levels: [Follower; 2],
}

/// A cutoff after key tracking, within the audible range.
#[inline(always)]
pub fn tracked<S: Simd, V: Float<S>>(cutoff_hz: V, key_ratio: V, tracking: impl SimdInto<V, S>) -> V {
    ((key_ratio - 1.0).mul_add(tracking, 1.0) * cutoff_hz).limit(LOWEST_HZ, HIGHEST_HZ)
}

/// What a voice hands to the filter bank.
#[derive(Clone, Copy)]
pub struct Signals {
    /// For the Classic filter, which comes after the amp envelope and so is driven less as a note decays.
    pub mix: StereoFrames,
    /// For the other models: before the amp envelope, and then their output.
    pub modelled: StereoFrames,
    pub amp: Frames,
    pub cutoff_hz: Frames,
    /// The pitch as a ratio to middle C.
    pub key_ratio: Frames,
}

impl Signals {
    pub const SILENT: Signals = Signals {
        mix: [Frames::ZEROS; 2],
        modelled: [Frames::ZEROS; 2],
        amp: Frames::ZEROS,
        cutoff_hz: Frames::ONES,
        key_ratio: Frames::ONES,
    };
}

#[derive(Clone, Copy, Default)]
pub struct Voice {
    pub note: SoundingNote,
    pub amp: EnvelopeGenerator,
    pub filter: EnvelopeGenerator,
    pub glide: Glide,
    /// Between -1 and 1, for the two oscillators and the cutoff.
    pub drift: [f32; 3],
    /// Since the pitch envelope started, at the start of this cell.
    pub age_frames: f64,
    pub is_ending: bool,
    oscillators: [Oscillator; 3],
    fade: Follower,
    swell: Follower,
    levels: [Follower; 2],
    routed: Option<RoutedFactors>,
    /// Derived by `refresh`.
    bend_ratio: f32,
    /// Turns per frame for each hertz of pitch.
    scales: [f32; 2],
    /// Once the pitch has come to rest.
    speeds: [Speed; 3],
    is_settled: bool,
    resting_cutoff_hz: f32,
    wanted_swell: f32,
    wanted_levels: [f32; 2],
}

impl Voice {
    /// After any change to the note, its channel, the drift or the settings.
    pub fn refresh(&mut self, constants: &Constants, settings: &VoiceSettings, bend_semitones: f32, channel_gain: f32) {
        let note = &self.note;
        self.bend_ratio =
            ((bend_semitones + note.tuning_semitones + settings.lever_semitones) / 12.0).exp2() * settings.tuning_ratio;
        self.scales = [0, 1].map(|index| {
            settings.sources[index].ratio * (0.01 * settings.drift * self.drift[index]).exp2() / constants.rate_hz
        });
        self.speeds =
            [0, 1, 2].map(|index| self.speed_at(note.key_hz as f32 * self.bend_ratio, index, constants, settings));
        self.is_settled = false;

        // A Sweep's amount crossfades, in octaves, from the knob to a sweep of the whole audible range.
        let amount = settings.sweep_amount;
        let knob_hz = (settings.cutoff_hz * (1.0 + 0.05 * settings.drift * self.drift[2])).clamp(LOWEST_HZ, HIGHEST_HZ);
        let sweep_start_hz = if amount < 0.0 { HIGHEST_HZ } else { LOWEST_HZ };
        let octaves = amount.abs() * (sweep_start_hz / knob_hz).log2()
            + 2.0 * (note.slide + SLIDE_AT_REST) * settings.slide_depth
            + 4.0 * settings.velocity_to_cutoff * (note.velocity - 1.0);
        self.resting_cutoff_hz = knob_hz * octaves.exp2();

        self.wanted_swell = if constants.has_swell { 1.0 + note.pressure * settings.pressure_depth } else { 1.0 };
        let level =
            channel_gain * note.gain * (1.0 + settings.velocity_to_volume * (note.velocity * note.velocity - 1.0));
        self.wanted_levels = [1.0 - note.pan, 1.0 + note.pan].map(|power| level * power.sqrt());
    }

    #[inline(always)]
    fn speed_at(&self, pitch_hz: f32, oscillator: usize, constants: &Constants, settings: &VoiceSettings) -> Speed {
        let ((parent, tuning), (slowest, fastest)) = (settings.parent_and_tuning(oscillator), constants.speed_limits);
        Speed::new(((pitch_hz * self.scales[parent]).max(slowest).min(fastest) * tuning).max(slowest).min(fastest))
    }

    /// For a voice that was silent: nothing ramps, and equal tunings start in phase.
    pub fn start_fresh(&mut self, position: usize, settings: &VoiceSettings) {
        self.amp.start_fresh(position, &settings.amp);
        self.filter.start_fresh(position, &settings.filter);
        (self.oscillators, self.routed) = Default::default();
        self.fade = Follower::at(1.0);
        self.swell = Follower::at(self.wanted_swell);
        self.levels = self.wanted_levels.map(Follower::at);
    }

    /// Follows new envelope settings. A release starts again when its time changes, so that is left out for one that
    /// routes keep moving, which would never end.
    pub fn retime(&mut self, before: (Adsr, Adsr), settings: &VoiceSettings, retimes_release: bool) {
        for (envelope, before, now) in
            [(&mut self.amp, before.0, &settings.amp), (&mut self.filter, before.1, &settings.filter)]
        {
            if retimes_release || !envelope.is_releasing() {
                envelope.retime(&before, now);
            }
        }
    }

    /// Takes the routes to its pitch, amp and pan for this cell.
    pub fn route(&mut self, travels: &Travels, jump: bool) {
        let [pitch, amp, pan] = [RouteTarget::Pitch, RouteTarget::Amp, RouteTarget::Pan].map(|it| travels.of(it));
        let one = Follower::at(1.0);
        let mut routed = self.routed.unwrap_or(RoutedFactors { pitch: one, levels: [one; 2] });
        routed.pitch.set(if pitch == 0.0 { 1.0 } else { (pitch * PITCH_SPAN_SEMITONES / 12.0).exp2() }, jump);
        let (gain, pan) = ((1.0 + amp).clamp(0.0, LOUDEST_ROUTED_GAIN), (2.0 * pan).clamp(-1.0, 1.0));
        for (level, side) in routed.levels.iter_mut().zip([-1.0, 1.0]) {
            level.set(gain * if pan == 0.0 { 1.0 } else { SQRT_2 * ((1.0 + side * pan) * FRAC_PI_4).sin() }, jump);
        }
        self.routed = Some(routed).filter(|routed| (routed.pitch, routed.levels) != (one, [one; 2]));
    }

    pub fn is_panned_by_routes(&self) -> bool {
        self.routed.is_some_and(|routed| routed.levels[0] != routed.levels[1])
    }

    /// Of oscillators 1 and 2, in turns.
    pub fn phases(&self) -> [f64; 2] {
        [self.oscillators[0].turns(), self.oscillators[1].turns()]
    }

    pub fn advance_envelopes_to(&mut self, position: usize, constants: &Constants, settings: &VoiceSettings) {
        self.amp.advance_to(position, &settings.amp, &constants.lags);
        self.filter.advance_to(position, &settings.filter, &constants.lags);
    }

    /// Returns whether the voice still sounds.
    #[inline(always)]
    pub fn end_cell(&mut self, constants: &Constants, settings: &VoiceSettings) -> bool {
        self.amp.end_cell(&settings.amp, &constants.lags);
        self.filter.end_cell(&settings.filter, &constants.lags);
        self.glide.end_cell(&settings.pace);
        self.age_frames += CELL as f64;
        if !self.is_settled {
            let share = constants.lags.share_per_cell();
            self.swell.follow(self.wanted_swell, share);
            self.levels[0].follow(self.wanted_levels[0], share);
            self.levels[1].follow(self.wanted_levels[1], share);
            self.is_settled = [self.swell, self.levels[0], self.levels[1]].iter().all(|level| level.from == level.to);
        }
        self.is_ending |= self.amp.is_done();
        if self.is_ending || self.fade.from.min(self.fade.to) < 1.0 {
            let step = if self.is_ending { -1.0 } else { 1.0 } * CELL as f32 / (END_FADE_S * constants.rate_hz);
            self.fade = Follower { from: self.fade.to, to: (self.fade.to + step).clamp(0.0, 1.0) };
        }
        !(self.is_ending && self.fade.from == 0.0)
    }

    /// The gain after the filters.
    #[inline(always)]
    pub fn output_gain(&self, side: usize) -> Follower {
        let gain = self.levels[side].times(self.fade);
        self.routed.as_ref().map_or(gain, |routed| gain.times(routed.levels[side]))
    }

    #[inline(always)]
    pub fn render<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        context: Context,
        stack: Option<(InstructionSet, &mut OscillatorStack, &mut StackScratch)>,
        signals: &mut Signals,
    ) {
        let Context { constants, settings, lfos } = context;
        let routed_pitch = self.routed.map(|routed| routed.pitch).filter(|pitch| !pitch.is_always(1.0));
        let is_sweeping = settings.pitch_envelope_octaves != 0.0
            && self.age_frames.max(0.0) + 1.0 < f64::from(settings.pitch_envelope_frames);
        let is_steady = !is_sweeping && routed_pitch.is_none() && self.glide.has_arrived();
        let mut pitch_hz = Frames([self.glide.key_hz() * self.bend_ratio; CELL]);
        if !is_steady {
            for at in Span::WHOLE.chunks::<S>() {
                let hz = self.pitch_hz(simd, at, settings, is_sweeping);
                pitch_hz.store(
                    simd,
                    at,
                    match routed_pitch {
                        Some(factor) => hz * factor.along::<S>(positions(simd, at)),
                        None => hz,
                    },
                );
            }
        }
        self.render_cutoff(simd, span, &pitch_hz, context, signals);

        let mut mix = if is_steady && !lfos.moves(Swept::Pitch) {
            self.render_oscillators(simd, span, None, context)
        } else {
            for at in Span::WHOLE.chunks::<S>() {
                pitch_hz.store(simd, at, pitch_hz.load(simd, at) * lfos.factor(Swept::Pitch).load(simd, at));
            }
            self.render_oscillators(simd, span, Some(&pitch_hz), context)
        };
        if let Some((set, stack, workspace)) = stack {
            let mut outputs = [[Frames::ZEROS; 2]; 3];
            stack.render(set, span, (&pitch_hz, self.scales), (&settings.stack, workspace), &mut outputs);
            add_stack(simd, &outputs, context, &mut mix);
        }
        if constants.has_model {
            signals.modelled = mix;
        }
        self.amp.render(simd, span, &settings.amp, &constants.lags, &mut signals.amp);
        for at in Span::WHOLE.chunks::<S>() {
            let amp = signals.amp.load(simd, at) * positions(simd, at).mul_add(self.swell.step(), self.swell.from);
            signals.amp.store(simd, at, amp);
            signals.mix[0].store(simd, at, mix[0].load(simd, at) * amp);
            signals.mix[1].store(simd, at, mix[1].load(simd, at) * amp);
        }
    }

    #[inline(always)]
    fn pitch_hz<S: Simd>(&self, simd: S, at: usize, settings: &VoiceSettings, is_sweeping: bool) -> Wide<S> {
        let mut hz = self.glide.render(simd, at);
        if is_sweeping {
            // What is left of the envelope scales both the interval and its share, so the offset falls as a square.
            let age_frames = positions(simd, at) + self.age_frames as f32;
            let left = age_frames.mul_add(-settings.pitch_envelope_frames.recip(), 1.0).limit(0.0, 1.0);
            hz = hz.toward(math::exp2::<S>(left * settings.pitch_envelope_octaves) * self.glide.key_hz(), left);
        }
        hz * self.bend_ratio
    }

    #[inline(always)]
    fn render_cutoff<S: Simd>(
        &self,
        simd: S,
        span: Span,
        pitch_hz: &Frames,
        Context { constants, settings, lfos }: Context,
        signals: &mut Signals,
    ) {
        let mut enveloped_hz = Frames([self.resting_cutoff_hz; CELL]);
        if settings.filter_envelope_octaves != 0.0 {
            self.filter.render(simd, span, &settings.filter, &constants.lags, &mut signals.cutoff_hz);
            for at in Span::WHOLE.chunks::<S>() {
                let octaves = signals.cutoff_hz.load(simd, at) * settings.filter_envelope_octaves;
                enveloped_hz.store(simd, at, math::exp2::<S>(octaves) * self.resting_cutoff_hz);
            }
        }
        for at in Span::WHOLE.chunks::<S>() {
            let key_ratio = pitch_hz.load(simd, at) * MIDDLE_C_HZ.recip();
            signals.key_ratio.store(simd, at, key_ratio);
            let tracked_hz = tracked(enveloped_hz.load(simd, at), key_ratio, settings.key_tracking);
            let swept_hz = tracked_hz * lfos.factor(Swept::MainCutoff).load(simd, at);
            signals.cutoff_hz.store(simd, at, swept_hz.limit(LOWEST_HZ, HIGHEST_HZ));
        }
    }

    #[inline(always)]
    fn render_oscillators<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        moving_hz: Option<&Frames>,
        Context { constants, settings, .. }: Context,
    ) -> StereoFrames {
        let mut mix = [Frames::ZEROS; 2];
        let top_hz = if let Some(pitch_hz) = moving_hz { pitch_hz.peak(simd, span) } else { 0.0 };
        for (index, source) in settings.sources[..2 + usize::from(settings.has_sub)].iter().enumerate() {
            let phases = if let Some(pitch_hz) = moving_hz {
                let ((parent, tuning), (slowest, fastest)) =
                    (settings.parent_and_tuning(index), constants.speed_limits);
                let mut turns_per_frame = Frames::ZEROS;
                for at in Span::WHOLE.chunks::<S>() {
                    let parent = (pitch_hz.load(simd, at) * self.scales[parent]).limit(slowest, fastest);
                    turns_per_frame.store(simd, at, (parent * tuning).limit(slowest, fastest));
                }
                let top = self.speed_at(top_hz, index, constants, settings);
                self.oscillators[index].moving(simd, span, &turns_per_frame, top)
            } else {
                self.oscillators[index].steady(simd, span, self.speeds[index])
            };
            // The phases keep running under the stack, ready to take over from it.
            let heard = if index < 2 && constants.stack_share.is_always(1.0) { 0 } else { source.heard };
            for &waveform in set_bits(heard).filter_map(|index| Waveform::ALL.get(index)) {
                let wave = phases.wave(simd, waveform, &constants.edges, &constants.cleanness);
                for (side, level) in mix.iter_mut().zip(&source.levels[waveform.index()]) {
                    for at in Span::WHOLE.chunks::<S>() {
                        side.store(simd, at, wave.load(simd, at).mul_add(level.load(simd, at), side.load(simd, at)));
                    }
                }
            }
        }
        mix
    }
}

#[inline(always)]
fn add_stack<S: Simd>(
    simd: S,
    outputs: &Outputs,
    Context { constants, settings, lfos }: Context,
    mix: &mut StereoFrames,
) {
    let tremolos = [lfos.factor(Swept::Osc1Level), lfos.factor(Swept::Osc2Level)];
    for (side, mix) in mix.iter_mut().enumerate() {
        for at in Span::WHOLE.chunks::<S>() {
            let mut sum = outputs[2][side].load(simd, at) * settings.ring_gain.along::<S>(positions(simd, at));
            for ((output, source), tremolo) in outputs.iter().zip(&settings.sources).zip(tremolos) {
                sum = output[side]
                    .load(simd, at)
                    .mul_add(source.gains[side].load(simd, at) * tremolo.load(simd, at), sum);
            }
            mix.store(simd, at, sum.mul_add(constants.stack_share.load(simd, at), mix.load(simd, at)));
        }
    }
}
