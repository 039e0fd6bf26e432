//! Homes in on how far to pull a lever.

/// Looks for the pull, from 0 to 1, at which a lever reaches a wanted share of the target.
pub(super) struct Bracket {
    wanted: f32,
    tolerance: f32,
    start: f32,
    /// The nearest pulls known to fall short and to go too far, each with what it reached.
    short: (f32, f32),
    beyond: Option<(f32, f32)>,
}

impl Bracket {
    pub fn new(start: f32, wanted: f32, tolerance: f32) -> Self {
        Self { wanted, tolerance, start, short: (0.0, start), beyond: None }
    }

    /// Takes what a pull reached (`None` if it changed nothing new), and gives the next one to try.
    pub fn next(&mut self, pull: f32, reached: Option<f32>) -> Option<f32> {
        let reached = reached.unwrap_or(self.beyond.map_or(self.short.1, |beyond| beyond.1));
        if (reached - self.wanted).abs() < self.tolerance {
            return None;
        }
        if reached < self.wanted {
            self.short = (pull, reached);
        } else {
            self.beyond = Some((pull, reached));
        }
        let (low, low_reached) = self.short;
        match self.beyond {
            Some((high, high_reached)) => {
                let share = (self.wanted - low_reached) / (high_reached - low_reached);
                // Levers often do little at first, so the straight line's guess is kept off the ends.
                Some(low + (high - low) * share.clamp(0.15, 0.85))
            }
            None if pull >= 1.0 => None,
            None => Some((pull * (self.wanted - self.start) / (reached - self.start).max(0.01)).min(1.0)),
        }
    }
}
