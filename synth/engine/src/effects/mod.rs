//! Everything between the sum of the voices and the master volume, strictly in series.

mod chorus;
mod clipper;
mod compressor;
mod crusher;
mod delay;
mod drums;
mod echo_time;
pub mod equalizer;
mod flanger;
mod gate;
mod grain;
mod half_band;
mod hall;
mod ka_donk;
mod lofi;
mod moving_band;
pub mod output;
mod phaser;
mod plate;
mod reverb;
mod room;
mod slot;
pub mod tone;
mod transient;

use std::mem::take;

pub use self::slot::Bus;
use self::slot::Slot;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;
use crate::dsp::ring::{Ring, touch_pages};

const EARLY: usize = 0;
const LATE: usize = 1;

/// Where an effect that has two places in the chain runs.
fn place(patch: &Patch, post_switch: Param) -> usize {
    if patch.is_on(post_switch) { LATE } else { EARLY }
}

/// All that the effects keep on the heap. It outlives a reset, so that a reset allocates nothing.
pub struct EffectMemory {
    ka_donk: [Ring; 2],
    chorus: [Ring; 2],
    delay: [Ring; 2],
    hall: hall::HallMemory,
    room: room::Room,
    plate: plate::Plate,
    grain: Box<[f32]>,
    flanger: Box<[f32]>,
}

impl EffectMemory {
    pub fn new(rate_hz: f32) -> EffectMemory {
        EffectMemory {
            ka_donk: ka_donk::KaDonk::lines(rate_hz),
            chorus: chorus::Chorus::lines(rate_hz),
            delay: delay::Delay::lines(rate_hz),
            hall: hall::HallMemory::new(rate_hz),
            room: room::Room::new(rate_hz),
            plate: plate::Plate::new(rate_hz),
            grain: grain::GrainDelay::ring(rate_hz),
            flanger: flanger::Flanger::lines(rate_hz),
        }
    }

    fn rings(&mut self) -> impl Iterator<Item = &mut Ring> {
        let delays = self.ka_donk.iter_mut().chain(&mut self.chorus).chain(&mut self.delay);
        delays.chain(self.room.rings()).chain(self.plate.rings()).chain(self.hall.rings())
    }

    pub fn touch_pages(&mut self) {
        self.rings().for_each(Ring::touch_pages);
        touch_pages(&mut self.grain);
    }
}

pub struct Chain {
    ka_donk: Slot<ka_donk::KaDonk>,
    pub transient: transient::Transient,
    gate: Slot<gate::TranceGate>,
    crusher: Slot<crusher::Crusher>,
    chorus: Slot<chorus::Chorus>,
    delay: Slot<delay::Delay>,
    reverb: Slot<reverb::Reverb>,
    hall: Slot<hall::Hall>,
    grain: Slot<grain::GrainDelay>,
    phaser: Slot<phaser::Phaser>,
    flanger: Slot<flanger::Flanger>,
    compressor: Slot<compressor::Compressor>,
    clipper: Slot<clipper::Clipper>,
    lofi: Slot<lofi::LoFi>,
    equalizer: Slot<equalizer::Equalizer>,
    blocker: Slot<output::DcBlocker>,
}

/// Calls one method on every stage, giving an array of the results.
macro_rules! each_stage {
    ($chain:ident.$method:ident $arguments:tt) => {
        each_stage!($chain.$method $arguments:
            ka_donk transient gate crusher chorus delay reverb hall grain phaser flanger
            compressor clipper lofi equalizer blocker)
    };
    ($chain:ident.$method:ident $arguments:tt: $($stage:ident)*) => {
        [$($chain.$stage.$method $arguments),*]
    };
}

impl Chain {
    pub fn new(rate_hz: f32, memory: EffectMemory) -> Chain {
        Chain {
            ka_donk: Slot::new(ka_donk::KaDonk::new(memory.ka_donk)),
            transient: transient::Transient::new(rate_hz),
            gate: Slot::new(Default::default()),
            crusher: Slot::new(Default::default()),
            chorus: Slot::new(chorus::Chorus::new(memory.chorus)),
            delay: Slot::new(delay::Delay::new(memory.delay)),
            reverb: Slot::new(reverb::Reverb::new(memory.room, memory.plate)),
            hall: Slot::new(hall::Hall::new(memory.hall)),
            grain: Slot::new(grain::GrainDelay::new(memory.grain)),
            phaser: Slot::new(Default::default()),
            flanger: Slot::new(flanger::Flanger::new(memory.flanger)),
            compressor: Slot::new(Default::default()),
            clipper: Slot::new(Default::default()),
            lofi: Slot::new(Default::default()),
            equalizer: Slot::new(Default::default()),
            blocker: Slot::new(Default::default()),
        }
    }

    pub fn set_seed(&mut self, seed: u32) {
        self.transient.set_seed(seed);
        (self.lofi.effect.random, self.grain.effect.random) = (Random::of_user(0, seed), Random::of_user(2, seed));
    }

    /// Leaves the chain unusable, to be replaced by a new one.
    pub fn take_memory(&mut self) -> EffectMemory {
        self.sleep();
        EffectMemory {
            ka_donk: take(&mut self.ka_donk.effect.lines),
            chorus: take(&mut self.chorus.effect.lines),
            hall: take(&mut self.hall.effect.memory),
            delay: take(&mut self.delay.effect.lines),
            room: take(&mut self.reverb.effect.room),
            plate: take(&mut self.reverb.effect.plate),
            grain: take(&mut self.grain.effect.ring),
            flanger: take(&mut self.flanger.effect.lines),
        }
    }

    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        each_stage!(self.configure(controls, jump));
    }

    pub fn begin_cell(&mut self, song_beats: Option<f64>) {
        self.gate.effect.begin_cell(song_beats);
    }

    pub fn end_cell(&mut self) {
        each_stage!(self.end_cell());
    }

    pub fn sleep(&mut self) {
        each_stage!(self.sleep());
    }

    pub fn is_awake(&self) -> bool {
        each_stage!(self.is_awake()).contains(&true)
    }

    pub fn run(&mut self, bus: &mut Bus) {
        self.ka_donk.run(bus);
        self.transient.run_early(bus);
        self.gate.run_at(EARLY, bus);
        self.crusher.run_at(EARLY, bus);
        self.chorus.run(bus);
        self.delay.run(bus);
        self.reverb.run(bus);
        self.hall.run(bus);
        self.grain.run(bus);
        self.phaser.run(bus);
        self.flanger.run(bus);
        self.transient.run_late(bus);
        self.crusher.run_at(LATE, bus);
        self.gate.run_at(LATE, bus);
        self.compressor.run(bus);
        self.clipper.run(bus);
        self.lofi.run(bus);
        self.equalizer.run(bus);
        self.blocker.run(bus);
    }
}
