//! How long a sound goes on after its last key.

use super::timing::{reverb_decay_s, ring_time_s};
use super::{Param, Patch, RouteTarget};

const FALL_DB: f32 = 80.0;

impl Patch {
    /// A generous estimate of how long the sound takes to fall by 80 dB after the last key lifts, however it is
    /// played. Infinite if the arpeggiator is latched or the grain delay can sustain itself.
    pub fn tail_s(&self, tempo_bpm: f64) -> f32 {
        if self.is_on(Param::ArpEnabled) && self.is_on(Param::ArpLatch) {
            return f32::INFINITY;
        }
        let mut longest = self.clone();
        for (_, route) in self.routes() {
            if let RouteTarget::Param(param) = route.target {
                let (lowest, highest) = self.reach(param);
                let tail_at = |value| longest.clone().with(param, value).unrouted_tail_s(tempo_bpm);
                let value = if tail_at(lowest) > tail_at(highest) { lowest } else { highest };
                longest.set(param, value);
            }
        }
        longest.unrouted_tail_s(tempo_bpm)
    }

    fn unrouted_tail_s(&self, tempo_bpm: f64) -> f32 {
        let mut tail_s = self[Param::EnvRelease] + 0.05;
        if self.is_on(Param::TransientEnabled) {
            tail_s = (tail_s + self[Param::TransientKaDonk]).max(3.3 * self[Param::TransientLength].powi(2));
        }
        if self.has_delay() {
            let trip_s = self.delay_time_s(tempo_bpm) * (1.0 + self[Param::DelayPingPong]);
            tail_s += trip_s + ring_time_s(trip_s, (self[Param::DelayDecay] / 100.0).min(0.99), FALL_DB);
        }
        if self.has_reverb() {
            tail_s += reverb_decay_s(self.reverb_type(), self[Param::ReverbDecayTime]) * FALL_DB / 60.0;
        }
        if self.is_on(Param::HallEnabled) && self[Param::HallMix] > 0.0 {
            // The lows ring a little longer than 1 kHz, and the first reflections take a while to arrive.
            tail_s += 0.2 + self[Param::HallPreDelay] / 1000.0 + 1.2 * self[Param::HallDecay] * FALL_DB / 60.0;
        }
        if self.is_on(Param::GrainDelayEnabled) {
            tail_s += self.grain_tail_s();
        }
        if self.is_on(Param::FlangerEnabled) {
            tail_s += ring_time_s(0.01, self[Param::FlangerFeedback].abs().min(0.99), FALL_DB);
        }
        tail_s
    }

    fn grain_tail_s(&self) -> f32 {
        let mut trip_s = (self[Param::GrainDelayTime] + self[Param::GrainDelaySize]) / 1000.0;
        if self[Param::GrainDelayPitch] > 0.0 || self[Param::GrainDelayJitter] > 0.0 {
            // A grain that overtakes the write point plays the oldest audio in the ring.
            trip_s = trip_s.max(1.85);
        }
        let mut gain = self[Param::GrainDelayDecay] / 150.0 * (self[Param::GrainDelayDensity].sqrt() / 4.0).max(0.5);
        if self.is_on(Param::GrainDelayFilterWarmSaturation) {
            let resonances = self[Param::GrainDelayFilterHpResonance] + self[Param::GrainDelayFilterLpResonance];
            gain *= 1.03 + 0.735 * resonances;
        }
        trip_s + ring_time_s(trip_s, gain, FALL_DB)
    }
}
