//! A track's gains on their way into the mix, the same in a render as in the player.

use moondust_score::TrackAutomation;

/// Spreads each change over one step of automation. That joins a ramp's steps into a line, and hides a jump's click
/// without blunting a drum.
#[derive(Clone, Copy, Debug)]
pub struct Fader {
    from: [f32; 2],
    target: [f32; 2],
    step_frames: usize,
    frames_left: usize,
}

impl Fader {
    pub fn new(rate_hz: f64, gains: [f32; 2]) -> Self {
        Self { from: gains, target: gains, step_frames: TrackAutomation::step_frames(rate_hz) as usize, frames_left: 0 }
    }

    pub fn is_closed(&self) -> bool {
        self.frames_left == 0 && self.target == [0.0; 2]
    }

    pub fn apply(&mut self, target: [f32; 2], sides: [&mut [f32]; 2]) {
        if target != self.target {
            self.from = [0, 1].map(|side| self.gain(side, self.frames_left));
            (self.target, self.frames_left) = (target, self.step_frames);
        }
        let moving = self.frames_left.min(sides[0].len());
        for (side, samples) in sides.into_iter().enumerate() {
            let (ramp, rest) = samples.split_at_mut(moving);
            ramp.iter_mut()
                .enumerate()
                .for_each(|(done, sample)| *sample *= self.gain(side, self.frames_left - done - 1));
            rest.iter_mut().for_each(|sample| *sample *= target[side]);
        }
        self.frames_left -= moving;
    }

    fn gain(&self, side: usize, frames_left: usize) -> f32 {
        self.target[side] + (self.from[side] - self.target[side]) * frames_left as f32 / self.step_frames as f32
    }
}
