//! The song's limiter in the player, where an edit can switch it while the song plays.

use moondust_listen::song::{LoudnessTarget, MasterLimiter};

/// The limiter delays the mix, so switching it is a crossfade.
const CROSSFADE_S: f32 = 0.01;

pub struct MasterBus {
    /// It always runs, so that it is ready when it is switched on.
    limiter: MasterLimiter,
    limited_share: f32,
    share_a_frame: f32,
}

impl MasterBus {
    pub fn new(rate_hz: f32, is_limited: bool) -> Self {
        let limiter = MasterLimiter::new(rate_hz, LoudnessTarget::DEFAULT_CEILING_DBTP as f32);
        Self { limiter, limited_share: is_limited.into(), share_a_frame: (CROSSFADE_S * rate_hz).recip() }
    }

    /// `scratch` is at least as long as the mix.
    pub fn process(&mut self, is_limited: bool, [left, right]: [&mut [f32]; 2], scratch: &mut [Vec<f32>; 2]) {
        let [limited_left, limited_right] = scratch.each_mut().map(|side| &mut side[..left.len()]);
        limited_left.copy_from_slice(left);
        limited_right.copy_from_slice(right);
        self.limiter.process(limited_left, limited_right);
        let step = if is_limited { self.share_a_frame } else { -self.share_a_frame };
        let limited = limited_left.iter().zip(&*limited_right);
        for ((left, right), (limited_left, limited_right)) in left.iter_mut().zip(right).zip(limited) {
            self.limited_share = (self.limited_share + step).clamp(0.0, 1.0);
            let mixed = |plain: f32, limited: f32| plain * (1.0 - self.limited_share) + limited * self.limited_share;
            (*left, *right) = (mixed(*left, *limited_left), mixed(*right, *limited_right));
        }
    }
}
