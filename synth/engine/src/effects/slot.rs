//! An effect's place in the chain. It mixes the effect in, fades it when it is switched, and lets it sleep.

use crate::InstructionSet;
use crate::dsp::declick::smooth_step;
use crate::dsp::instruction_set::vectorized;
use crate::dsp::prelude::*;

/// An effect has rung out below this. It is under the bit crusher's floor, which would make anything above it loud.
const RUNG_OUT: f32 = 1e-6;
const LIFT_DB: f32 = 3.0;

pub trait Effect {
    const SECTION: Section;
    /// The input is raised by up to 3 dB with the mix, dry path included. Presets' levels rely on it.
    const IS_LIFTED: bool = false;
    /// It repeats its input later, so the input is faded in too.
    const HAS_ECHOES: bool = Self::IS_LIFTED;

    /// Its wet signal is unrelated to the dry one, so they are mixed by their powers.
    const KEEPS_POWER: bool = false;
    /// It does not wake while its mix is 0, so that it costs nothing until a route brings it in.
    const WAITS_FOR_MIX: bool = false;

    /// `None` if it is off. A change of layout cannot be ramped, so the effect fades out, is cleared and fades in.
    fn layout(patch: &Patch) -> Option<usize>;

    fn mix(_: &Controls) -> f32 {
        1.0
    }

    fn configure(&mut self, controls: &Controls, layout: usize, jump: bool);

    /// Forgets the audio, but not the clocks.
    fn clear(&mut self);

    /// Runs while it is on, asleep or not.
    fn keep_time(&mut self, _is_awake: bool) {}

    /// Runs after each cell in which it processed audio.
    fn end_cell(&mut self) {}

    /// How long it can be silent and still hold something to play.
    fn memory_frames(&self) -> usize {
        8 * CELL
    }

    /// Replaces the input with the wet signal.
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames);
}

/// The signal on its way down the chain.
pub struct Bus {
    pub set: InstructionSet,
    pub span: Span,
    pub signal: StereoFrames,
    /// Nothing upstream is running, and the signal is all zeros.
    pub is_silent: bool,
}

pub struct Slot<E> {
    pub effect: E,
    /// What is running, which may be on its way out.
    layout: Option<usize>,
    presence: f32,
    /// How far its input is open, for one that waits for its mix.
    opening: f32,
    is_fading: bool,
    send: Ramp,
    dry: Ramp,
    wet: Ramp,
    is_awake: bool,
    was_loud: bool,
    quiet_frames: usize,
}

impl<E: Effect> Slot<E> {
    pub fn new(effect: E) -> Self {
        let ramp = Ramp::default();
        Slot {
            effect,
            layout: None,
            presence: 0.0,
            opening: 1.0,
            is_fading: false,
            send: ramp,
            dry: ramp,
            wet: ramp,
            is_awake: false,
            was_loud: false,
            quiet_frames: 0,
        }
    }

    #[inline(always)]
    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        if jump || self.is_fading || controls.changed(&[E::SECTION]) {
            self.follow(controls, jump);
        }
    }

    fn follow(&mut self, controls: &Controls, jump: bool) {
        let wanted = E::layout(&controls.patch);
        let switches = wanted != self.layout && (jump || self.presence == 0.0);
        if switches {
            self.sleep();
            self.layout = wanted;
        }
        let (before, target) = (self.presence, f32::from(wanted.is_some() && wanted == self.layout));
        let reach = if jump { 1.0 } else { controls.fade_per_cell() };
        self.presence = target.clamp(before - reach, before + reach);
        self.is_fading = self.presence != before && !jump;
        // A gentle start gives a cleared effect time to settle before it is heard.
        let presence = smooth_step(self.presence);
        let mix = presence * E::mix(controls);
        let lift = if E::IS_LIFTED { gain_from_db(LIFT_DB * mix) } else { 1.0 };
        // One that waits must not start on the step of a sound that is already there.
        if E::WAITS_FOR_MIX && E::HAS_ECHOES {
            let before = self.opening;
            self.opening = f32::from(mix > 0.0).clamp(before - reach, before + reach);
            self.is_fading |= self.opening != before && !jump;
        }
        let opening = smooth_step(self.opening);
        self.send.set(if E::HAS_ECHOES { lift * presence * opening } else { 1.0 }, jump);
        let (wet, dry) = if E::KEEPS_POWER { (mix * std::f32::consts::FRAC_PI_2).sin_cos() } else { (mix, 1.0 - mix) };
        self.dry.set(lift * dry, jump);
        self.wet.set(wet, jump);
        if let Some(layout) = self.layout {
            self.effect.configure(controls, layout, jump || switches);
        }
    }

    pub fn sleep(&mut self) {
        if std::mem::take(&mut self.is_awake) {
            self.effect.clear();
        }
    }

    pub fn is_awake(&self) -> bool {
        self.is_awake
    }

    #[inline(always)]
    pub fn end_cell(&mut self) {
        if self.layout.is_none() {
            return;
        }
        self.effect.keep_time(self.is_awake);
        if self.is_awake {
            self.effect.end_cell();
            self.quiet_frames = if std::mem::take(&mut self.was_loud) { 0 } else { self.quiet_frames + CELL };
            if self.quiet_frames > 0 && self.quiet_frames > self.effect.memory_frames() {
                self.sleep();
            }
        }
    }

    /// For an effect whose layout is its position in the chain.
    #[inline(always)]
    pub fn run_at(&mut self, position: usize, bus: &mut Bus) {
        if self.layout == Some(position) {
            self.run(bus);
        }
    }

    #[inline(always)]
    pub fn run(&mut self, bus: &mut Bus) {
        if self.layout.is_some() && (self.is_awake || !(bus.is_silent || (E::WAITS_FOR_MIX && self.wet.is_zero()))) {
            self.is_awake = true;
            let span = bus.span;
            vectorized!(bus.set, span, simd => self.process(simd, span, bus));
            bus.is_silent = false;
        }
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, bus: &mut Bus) {
        let (signal, is_mixed) = (&mut bus.signal, !(self.dry.is_zero() && self.wet.is_always(1.0)));
        let dry = *signal;
        if E::HAS_ECHOES {
            for side in signal.iter_mut() {
                for at in span.chunks::<S>() {
                    side.store(simd, at, side.load(simd, at) * self.send.load(simd, at));
                }
            }
        }
        self.effect.process(simd, span, signal);
        self.was_loud =
            self.was_loud || !bus.is_silent || signal[0].peak(simd, span).max(signal[1].peak(simd, span)) > RUNG_OUT;
        if is_mixed {
            for (side, dry) in signal.iter_mut().zip(&dry) {
                for at in span.chunks::<S>() {
                    let dry = dry.load(simd, at) * self.dry.load(simd, at);
                    side.store(simd, at, side.load(simd, at).mul_add(self.wet.load(simd, at), dry));
                }
            }
        }
    }
}
