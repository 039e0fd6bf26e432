//! What the host believes each parameter to be, and what it has yet to be told.
//!
//! Many hosts send every value that a plugin reports straight back, some blocks later. By then a newer edit may have
//! landed, and the echo must not undo it. All of this is wait-free, as the audio thread takes part.

use moondust_engine::{Param, Patch};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

/// How long after we replace a reported value its echo may still arrive.
const ECHO_WINDOW_MS: u32 = 500;
/// Enough for a knob dragged at 60 values a second through the whole window.
const ECHOES_KEPT: usize = 32;
/// Holds a NaN, which no value equals.
const NO_ECHO: u64 = u64::MAX;

/// One call to the host. Every `Value` lies between a `Begin` and an `End`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HostCall {
    Begin,
    Value(f32),
    End,
}

pub(crate) struct HostValues {
    entries: Box<[HostValue]>,
    news: AtomicBool,
}

#[derive(Default)]
struct HostValue {
    /// The bits of the value that last passed between us and the host.
    held: AtomicU32,
    /// The held value came from us, so the host may echo it.
    reported: AtomicBool,
    edited: AtomicBool,
    /// The host may be showing a value that we did not take.
    in_doubt: AtomicBool,
    touched: AtomicBool,
    gesture_open: AtomicBool,
    /// Reported values since replaced: the value's bits above the time in milliseconds.
    echoes: [AtomicU64; ECHOES_KEPT],
    next_echo: AtomicUsize,
}

/// A value as it comes back from a host, which only knows knob positions.
fn round_trip(param: Param, value: f32) -> f32 {
    param.from_knob(param.to_knob(value))
}

impl HostValues {
    pub fn new(patch: &Patch) -> Self {
        let host_values =
            Self { entries: Param::ALL.iter().map(|_| HostValue::default()).collect(), news: false.into() };
        host_values.restart(patch);
        host_values
    }

    /// The host has loaded `patch` and reads the values for itself.
    pub fn restart(&self, patch: &Patch) {
        for (param, entry) in Param::ALL.into_iter().zip(&self.entries) {
            entry.held.store(round_trip(param, patch[param]).to_bits(), SeqCst);
            entry.reported.store(false, SeqCst);
            entry.forget_echoes();
        }
    }

    /// Something other than the host changed `param`.
    pub fn edited(&self, param: Param) {
        self.entries[param.index()].edited.store(true, SeqCst);
        self.news.store(true, SeqCst);
    }

    /// A control was grabbed or let go. All its values in between form one gesture.
    pub fn touch(&self, param: Param, touched: bool) {
        self.entries[param.index()].touched.store(touched, SeqCst);
        self.news.store(true, SeqCst);
    }

    pub fn is_any_touched(&self) -> bool {
        self.entries.iter().any(|entry| entry.touched.load(SeqCst))
    }

    pub fn has_news(&self) -> bool {
        self.news.load(SeqCst)
    }

    /// Whether the host already holds `value`, so that hearing it again changes nothing.
    pub fn holds(&self, param: Param, value: f32) -> bool {
        self.entries[param.index()].held() == value
    }

    /// Whether a value from the host is a real move, rather than a repeat or an echo.
    pub fn admit(&self, param: Param, value: f32, now_ms: u32) -> bool {
        let entry = &self.entries[param.index()];
        if entry.held() == value {
            // Hosts echo in order, so nothing older can follow.
            entry.forget_echoes();
            return false;
        }
        if entry.take_echo(value, now_ms) {
            // If it was the musician after all, no newer echo follows, and the host has to be put right.
            entry.in_doubt.store(true, SeqCst);
            self.news.store(true, SeqCst);
            return false;
        }
        entry.held.store(value.to_bits(), SeqCst);
        entry.reported.store(false, SeqCst);
        entry.edited.store(false, SeqCst);
        entry.forget_echoes();
        true
    }

    /// Tells the host what changed, and only that. What `send` refuses is kept for the next call.
    /// One thread at a time.
    pub fn report(&self, value_of: impl Fn(Param) -> f32, now_ms: u32, mut send: impl FnMut(Param, HostCall) -> bool) {
        if !self.news.swap(false, SeqCst) {
            return;
        }
        for (param, entry) in Param::ALL.into_iter().zip(&self.entries) {
            if !entry.report(|| round_trip(param, value_of(param)), now_ms, |report| send(param, report)) {
                self.news.store(true, SeqCst);
                return;
            }
        }
    }
}

impl HostValue {
    fn held(&self) -> f32 {
        f32::from_bits(self.held.load(SeqCst))
    }

    fn forget_echoes(&self) {
        self.in_doubt.store(false, SeqCst);
        self.echoes.iter().for_each(|echo| echo.store(NO_ECHO, SeqCst));
    }

    fn take_echo(&self, value: f32, now_ms: u32) -> bool {
        let is_expected = |echo: &&AtomicU64| {
            let packed = echo.load(SeqCst);
            // Signed, as the reporter may have read the clock a moment after us.
            let age_ms = now_ms.wrapping_sub(packed as u32).cast_signed().unsigned_abs();
            f32::from_bits((packed >> 32) as u32) == value && age_ms <= ECHO_WINDOW_MS
        };
        self.echoes.iter().find(is_expected).map(|echo| echo.store(NO_ECHO, SeqCst)).is_some()
    }

    fn hand_over(&self, value: f32, now_ms: u32) {
        let old = self.held();
        if self.reported.swap(true, SeqCst) && old != value {
            let slot = self.next_echo.fetch_add(1, SeqCst) % ECHOES_KEPT;
            self.echoes[slot].store(u64::from(old.to_bits()) << 32 | u64::from(now_ms), SeqCst);
        }
        self.held.store(value.to_bits(), SeqCst);
    }

    /// False if the host refused a call.
    fn report(&self, value: impl Fn() -> f32, now_ms: u32, mut send: impl FnMut(HostCall) -> bool) -> bool {
        // Read first: once a drag has ended, its last value has been marked.
        let touched = self.touched.load(SeqCst);
        let (edited, in_doubt) = (self.edited.swap(false, SeqCst), self.in_doubt.swap(false, SeqCst));
        let new_value = (edited || in_doubt).then(value).filter(|&value| in_doubt || value != self.held());

        if (touched || new_value.is_some()) && !self.gesture_open.load(SeqCst) {
            if !send(HostCall::Begin) {
                self.in_doubt.store(new_value.is_some(), SeqCst);
                return false;
            }
            self.gesture_open.store(true, SeqCst);
        }
        if let Some(value) = new_value {
            // Before the call, as some hosts echo from inside it.
            self.hand_over(value, now_ms);
            if !send(HostCall::Value(value)) {
                self.in_doubt.store(true, SeqCst);
                return false;
            }
        }
        if !touched && self.gesture_open.load(SeqCst) {
            if !send(HostCall::End) {
                return false;
            }
            self.gesture_open.store(false, SeqCst);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::HostCall::{Begin, End, Value};
    use super::*;

    const CUTOFF: Param = Param::FilterCutoff;

    fn reports(host_values: &HostValues, value: f32, now_ms: u32) -> Vec<HostCall> {
        let mut heard = Vec::new();
        host_values.report(
            |_| value,
            now_ms,
            |_, report| {
                heard.push(report);
                true
            },
        );
        heard
    }

    /// A record that has reported each value at time 0.
    fn having_reported(values: &[f32]) -> HostValues {
        let host_values = HostValues::new(&Patch::default());
        for &value in values {
            host_values.edited(CUTOFF);
            assert_eq!(reports(&host_values, value, 0), [Begin, Value(value), End]);
        }
        host_values
    }

    #[test]
    fn an_echo_does_not_undo_an_edit_that_the_host_has_yet_to_hear_of() {
        let host_values = having_reported(&[500.0]);
        host_values.edited(CUTOFF);
        assert!(!host_values.admit(CUTOFF, 500.0, 60_000));
        assert_eq!(reports(&host_values, 900.0, 60_000), [Begin, Value(900.0), End]);
    }

    #[test]
    fn late_echoes_are_dropped_and_cause_no_more_reports() {
        let host_values = having_reported(&[500.0, 700.0, 900.0]);
        assert!([500.0, 700.0, 900.0].iter().all(|&echo| !host_values.admit(CUTOFF, echo, 100)));
        assert_eq!(reports(&host_values, 900.0, 100), []);
        assert!(host_values.admit(CUTOFF, 500.0, 101), "all echoes are in, so this is the musician");
    }

    #[test]
    fn a_host_that_never_echoes_can_return_to_an_older_value() {
        assert!(having_reported(&[500.0, 900.0]).admit(CUTOFF, 500.0, ECHO_WINDOW_MS + 1));
        assert!(having_reported(&[500.0]).admit(CUTOFF, CUTOFF.default_value(), 0), "the host's own undo");
    }

    #[test]
    fn a_move_mistaken_for_an_echo_is_corrected_in_the_host() {
        let host_values = having_reported(&[500.0, 900.0]);
        assert!(!host_values.admit(CUTOFF, 500.0, 1));
        assert_eq!(reports(&host_values, 900.0, 2), [Begin, Value(900.0), End]);
        assert!(host_values.admit(CUTOFF, 500.0, 3));
    }

    #[test]
    fn a_real_move_wins_over_an_earlier_edit() {
        let host_values = having_reported(&[]);
        host_values.edited(CUTOFF);
        assert!(host_values.admit(CUTOFF, 300.0, 0));
        assert_eq!(reports(&host_values, 300.0, 0), []);
    }

    #[test]
    fn a_drag_is_one_gesture() {
        let host_values = having_reported(&[]);
        host_values.touch(CUTOFF, true);
        let mut heard = reports(&host_values, 0.0, 0);
        for value in [500.0, 500.0, 600.0] {
            host_values.edited(CUTOFF);
            heard.extend(reports(&host_values, value, 0));
        }
        host_values.touch(CUTOFF, false);
        heard.extend(reports(&host_values, 600.0, 0));
        assert_eq!(heard, [Begin, Value(500.0), Value(600.0), End]);
    }

    #[test]
    fn a_full_queue_loses_nothing() {
        for room in 0..3 {
            let host_values = having_reported(&[]);
            host_values.edited(CUTOFF);
            let mut heard = Vec::new();
            host_values.report(|_| 500.0, 0, |_, report| (heard.len() < room).then(|| heard.push(report)).is_some());
            heard.extend(reports(&host_values, 500.0, 0));
            assert_eq!(heard, [Begin, Value(500.0), End], "room for {room}");
        }
    }

    #[test]
    fn every_reported_value_is_recognised_when_it_comes_back() {
        for param in Param::ALL {
            for position in 0..=200 {
                let reported = round_trip(param, param.from_knob(position as f32 / 200.0));
                assert_eq!(round_trip(param, reported), reported, "{}", param.id());
            }
        }
    }
}
