//! The whole synth: events in, stereo out.

mod events;

use std::ops::RangeInclusive;

use crate::arpeggiator::Arpeggiator;
use crate::dsp::declick::Declick;
use crate::dsp::instruction_set::vectorized;
use crate::dsp::prelude::*;
use crate::dsp::processor::FlushDenormals;
use crate::effects::output::{OutputLimiter, Volume};
use crate::effects::{Bus, Chain, EffectMemory};
use crate::menus::RouteSource;
use crate::restrikes::Restrikes;
use crate::routing::Router;
use crate::shared_lfos::{SharedLfos, Swept};
use crate::song_clock::SongClock;
use crate::voices::{VoiceMemory, Voices};
use crate::{InstructionSet, Transport, Tuning};

/// The sample rates that an engine runs at. Others are taken as the nearer end.
pub const RATE_RANGE_HZ: RangeInclusive<f32> = 8_000.0..=384_000.0;

/// By then every ramp and fade has come to rest.
const REST_AFTER_S: f32 = 0.05;
/// A resting engine winds its clocks on in batches of this length.
const REST_BATCH_FRAMES: u64 = 64 * CELL as u64;

/// Audio thread: only making and dropping an engine touch the heap, and nothing locks or waits.
///
/// The output is the same to the bit however it is split into calls of [`render`](Engine::render).
pub struct Engine {
    rate_hz: f32,
    controls: Box<Controls>,
    lfos: Box<SharedLfos>,
    router: Box<Router>,
    restrikes: Box<Restrikes>,
    arpeggiator: Box<Arpeggiator>,
    voices: Box<Voices>,
    chain: Box<Chain>,
    volume: Volume,
    limiter: Box<OutputLimiter>,
    declicks: [Declick; 2],
    song: SongClock,
    /// Frames rendered so far.
    frame: u64,
    /// Cells in a row that were silent and undisturbed.
    still_cells: usize,
    /// While resting, the frame that the clocks have reached.
    resting_from: Option<u64>,
    set: InstructionSet,
}

impl Engine {
    /// For playing live. All its memory is in place before the first block.
    pub fn new(rate_hz: f32, patch: &Patch) -> Engine {
        Engine::build(rate_hz, patch, true)
    }

    /// For rendering: it starts sooner, as the system hands over delay memory only when that is first used.
    pub fn offline(rate_hz: f32, patch: &Patch) -> Engine {
        Engine::build(rate_hz, patch, false)
    }

    fn build(rate_hz: f32, patch: &Patch, touches_pages: bool) -> Engine {
        let (lowest_hz, highest_hz) = RATE_RANGE_HZ.into_inner();
        let rate_hz = if rate_hz.is_nan() { REFERENCE_RATE_HZ } else { rate_hz.clamp(lowest_hz, highest_hz) };
        let (mut voice_memory, mut memory) = (VoiceMemory::new(rate_hz), EffectMemory::new(rate_hz));
        if touches_pages {
            voice_memory.touch_pages();
            memory.touch_pages();
        }
        let mut engine = Engine {
            rate_hz,
            controls: Box::new(Controls::new(rate_hz, patch)),
            lfos: Box::new(SharedLfos::new(rate_hz)),
            router: Box::default(),
            restrikes: Box::default(),
            arpeggiator: Box::default(),
            voices: Box::new(Voices::new(rate_hz, voice_memory)),
            chain: Box::new(Chain::new(rate_hz, memory)),
            volume: Volume::default(),
            limiter: Box::new(OutputLimiter::new(rate_hz)),
            declicks: Default::default(),
            song: SongClock::default(),
            frame: 0,
            still_cells: 0,
            resting_from: None,
            set: InstructionSet::best(),
        };
        engine.configure(true);
        engine.follow_arpeggiator_switches();
        engine
    }

    /// Makes it as new, clocks and random numbers included. Only "always MPE", the tuning and the instruction set are kept.
    pub fn reset(&mut self, patch: &Patch) {
        let (rate_hz, always_mpe, tuning) = (self.rate_hz, self.voices.channels.always_mpe, self.voices.tuning);
        *self.controls = Controls::new(rate_hz, patch);
        *self.lfos = SharedLfos::new(rate_hz);
        (*self.router, *self.restrikes, *self.arpeggiator) = Default::default();
        *self.voices = Voices::new(rate_hz, self.voices.take_memory());
        *self.limiter = OutputLimiter::new(rate_hz);
        *self.chain = Chain::new(rate_hz, self.chain.take_memory());
        (self.volume, self.declicks, self.song, self.frame, self.still_cells, self.resting_from) = Default::default();
        self.set_always_mpe(always_mpe);
        self.set_tuning(&tuning);
        self.configure(true);
        self.follow_arpeggiator_switches();
    }

    /// Like `reset`, for a search that plays thousands of patches: until the next reset, the filter models run without
    /// oversampling. They then cost far less, but alias when driven and are duller near half the rate.
    pub fn reset_for_draft(&mut self, patch: &Patch) {
        self.reset(patch);
        self.voices.skip_oversampling();
    }

    /// While anything sounds, the change starts within 32 frames and is spread over 15 ms. In silence it is instant.
    pub fn set_patch(&mut self, patch: &Patch) {
        if patch == self.controls.stored() {
            return;
        }
        self.wake();
        if self.is_quiet() {
            self.controls.jump_to(patch);
            self.configure(true);
        } else {
            self.controls.move_to(patch);
        }
        self.follow_arpeggiator_switches();
    }

    /// Plays MPE whatever the patch says, as presets nearly all say Legacy.
    pub fn set_always_mpe(&mut self, always_mpe: bool) {
        self.voices.set_always_mpe(always_mpe, &self.controls.patch, self.position());
    }

    /// Notes that start from now on take their pitch from it.
    pub fn set_tuning(&mut self, tuning: &Tuning) {
        self.voices.tuning = *tuning;
    }

    /// Gives it other noise, drift and unison phases, so that two synths with one patch can play side by side without
    /// sounding as one. A new or reset engine has seed 0.
    pub fn set_seed(&mut self, seed: u32) {
        self.voices.set_seed(seed);
        self.chain.set_seed(seed);
    }

    pub fn set_instruction_set(&mut self, set: InstructionSet) {
        self.set = set;
    }

    /// Where the song is at the next frame. From there it runs on by itself.
    pub fn set_transport(&mut self, transport: Transport) {
        let Some(song) = self.song.corrected(transport, self.frame, self.rate_hz) else { return };
        self.wake();
        self.arpeggiator.follow_song(&self.song, &song, self.frame, self.rate_hz);
        self.song = song;
        if self.song.tempo_bpm() != self.controls.tempo_bpm {
            self.controls.set_tempo(self.song.tempo_bpm());
            if self.is_quiet() {
                self.configure(true);
            }
        }
    }

    /// Overwrites both buffers, which should be equally long.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        let (_flush, length) = (FlushDenormals::start(), left.len().min(right.len()));
        let mut done = 0;
        while done < length && self.resting_from.is_none() {
            let start = self.position();
            let frames = (CELL - start).min(length - done).min(self.run_arpeggiator());
            let span = Span { start, end: start + frames };
            if span.start == 0 {
                self.begin_cell();
            }
            self.render_span(span, [&mut left[done..done + frames], &mut right[done..done + frames]]);
            done += frames;
            self.frame += frames as u64;
            if span.end == CELL {
                self.end_cell();
            }
        }
        if let Some(from) = self.resting_from {
            left[done..].fill(0.0);
            right[done..].fill(0.0);
            self.frame += (length - done) as u64;
            if self.frame - from >= REST_BATCH_FRAMES {
                self.resting_from = Some(self.wind_clocks(from));
            }
        }
    }

    /// Brings the clocks up to the start of the present cell, and gives that frame.
    fn wind_clocks(&mut self, from: u64) -> u64 {
        let cells = (self.frame - from) / CELL as u64;
        for _ in 0..cells {
            self.lfos.end_cell();
            self.router.end_cell();
            self.chain.end_cell();
        }
        from + cells * CELL as u64
    }

    fn wake(&mut self) {
        self.still_cells = 0;
        if let Some(from) = self.resting_from.take() {
            let _flush = FlushDenormals::start();
            if self.wind_clocks(from) < self.frame {
                self.begin_cell();
            }
        }
    }

    fn position(&self) -> usize {
        self.frame as usize % CELL
    }

    fn configure(&mut self, jump: bool) {
        if jump {
            self.router.read_shared(&self.controls, &self.lfos, self.song_beats(), true);
        }
        self.router.configure(&mut self.controls, jump);
        self.voices.configure(&self.controls, &self.router, jump, self.position());
        self.configure_shared(jump);
    }

    /// What routes move for all voices at once.
    fn configure_shared(&mut self, jump: bool) {
        self.lfos.configure(&self.controls, jump);
        self.chain.configure(&self.controls, jump);
        self.volume.configure(&self.controls, jump);
        self.limiter.configure(&self.controls, jump);
    }

    fn song_beats(&self) -> Option<f64> {
        self.song.playing_at_beats(self.frame - self.position() as u64, self.rate_hz)
    }

    fn begin_cell(&mut self) {
        self.controls.begin_cell();
        self.configure(false);
        let song_beats = self.song_beats();
        self.lfos.begin_cell(&self.controls, song_beats, !self.router.takes_wheel);
        if !self.router.is_idle() {
            self.router.read_shared(&self.controls, &self.lfos, song_beats, self.router.was_idle);
        }
        self.voices.begin_cell(&self.controls, &mut self.router);
        self.chain.begin_cell(song_beats);
    }

    fn end_cell(&mut self) {
        self.lfos.end_cell();
        self.router.end_cell();
        self.voices.end_cell();
        self.chain.end_cell();
        if let Some(press) = self.restrikes.overdue(self.frame, self.rate_hz) {
            self.lift_key(press);
        }
        self.still_cells = if self.is_silent() { self.still_cells + 1 } else { 0 };
        if self.still_cells > 0 && (self.still_cells * CELL) as f32 > REST_AFTER_S * self.rate_hz {
            self.resting_from = Some(self.frame);
        }
    }

    /// After silence, whatever the routes move starts where they put it, with no ramp.
    fn route_started(&mut self, position: usize) {
        let jump = !self.router.is_idle() && !self.chain.is_awake();
        if jump {
            self.router.read_shared(&self.controls, &self.lfos, self.song_beats(), true);
        }
        self.voices.route_started(&self.controls, &mut self.router, position);
        if jump {
            self.router.turn_shared(&mut self.controls, true);
            self.configure_shared(true);
        }
    }

    fn render_span(&mut self, span: Span, outputs: [&mut [f32]; 2]) {
        if let Some(started) = self.voices.take_started(&self.controls.patch, span.start) {
            self.lfos.note_started(span.start);
            self.route_started(span.start);
            if let Some(key) = started.struck_key {
                self.chain.transient.strike(&self.controls.patch, key, span.start);
            }
        }
        if self.is_quiet() {
            (self.declicks, self.voices.channels.heard) = Default::default();
            self.limiter.clear();
            return outputs.into_iter().for_each(|output| output.fill(0.0));
        }
        if !self.lfos.is_idle() && (!self.voices.is_silent() || self.chain.is_awake()) {
            vectorized!(self.set, span, simd => self.lfos.render(simd, span));
        }
        let mut bus = Bus { set: self.set, span, signal: [Frames::ZEROS; 2], is_silent: self.voices.is_silent() };
        if !bus.is_silent {
            self.voices.render(self.set, span, &self.lfos, &mut bus.signal);
        }
        self.chain.run(&mut bus);
        let tremolo = self.lfos.factor(Swept::MasterVolume);
        if !vectorized!(self.set, span, simd => self.volume.apply(simd, span, tremolo, &mut bus.signal)) {
            self.panic();
            bus.signal = [Frames::ZEROS; 2];
        }
        if self.limiter.is_on() {
            vectorized!(self.set, span, simd => self.limiter.apply(simd, span, &mut bus.signal));
        }
        for ((side, declick), output) in bus.signal.iter_mut().zip(&mut self.declicks).zip(outputs) {
            declick.process(span, side, self.rate_hz);
            match output.first_chunk_mut() {
                Some(cell) => *cell = side.0,
                None => output.copy_from_slice(&side[span.frames()]),
            }
        }
    }

    /// No voice sounds and every tail has rung out, so the output stays zero until the next note.
    pub fn is_silent(&self) -> bool {
        self.is_quiet() && self.arpeggiator.is_idle()
    }

    /// Nothing sounds, though the arpeggiator may be between two notes.
    fn is_quiet(&self) -> bool {
        self.resting_from.is_some()
            || (self.voices.is_silent() && !self.chain.is_awake() && self.declicks.iter().all(Declick::is_done))
    }

    pub fn sounding_voices(&self) -> usize {
        self.voices.count()
    }

    /// A bit for each key that is down on any channel.
    pub fn held_keys(&self) -> u128 {
        self.arpeggiator.down.bits()
    }

    /// What a source of routes stands at, for the newest voice. Without routes, only the two shared LFOs are kept up.
    pub fn source_value(&self, source: RouteSource) -> f32 {
        match source {
            RouteSource::Lfo1 => self.lfos.value_at_cell_end(0),
            RouteSource::Lfo2 => self.lfos.value_at_cell_end(1),
            _ => self.router.sources[source],
        }
    }

    pub fn rate_hz(&self) -> f32 {
        self.rate_hz
    }
}
