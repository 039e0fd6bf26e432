//! A setting that is crossfaded to its new value, where sliding it would be heard: a delay time would bend the pitch.

use super::prelude::*;

#[derive(Default)]
pub struct Crossfaded {
    pub value: f32,
    /// A change that comes during a crossfade waits for its end.
    pub wanted: f32,
    previous: f32,
    previous_share: Ramp,
    fade_per_cell: f32,
}

impl Crossfaded {
    pub fn aim(&mut self, wanted: f32, controls: &Controls, jump: bool) {
        if jump {
            *self = Crossfaded { value: wanted, ..Crossfaded::default() };
        }
        (self.wanted, self.fade_per_cell) = (wanted, controls.fade_per_cell());
    }

    pub fn greatest(&self) -> f32 {
        self.value.max(self.wanted)
    }

    /// The value that is on its way out, and its share.
    #[inline(always)]
    pub fn fading(&self) -> Option<(f32, &Ramp)> {
        (!self.previous_share.is_zero()).then_some((self.previous, &self.previous_share))
    }

    pub fn end_cell(&mut self) {
        if self.previous_share.is_zero() {
            if self.wanted == self.value {
                return;
            }
            (self.previous, self.value) = (self.value, self.wanted);
            self.previous_share.set(1.0, true);
        }
        self.previous_share.set((self.previous_share[CELL - 1] - self.fade_per_cell).max(0.0), false);
    }
}
