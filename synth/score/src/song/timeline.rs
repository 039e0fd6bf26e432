//! Where a song's bars lie. Bars count from 0 here, and from 1 in text. Only errors and `outline` allocate.

use std::ops::Range;

use moondust_engine::Transport;

use super::error::choices;
use super::fields::{parse_switch, same_name};
use super::{Placement, Song, SongSection};
use crate::pattern::shortened;
use crate::time::{Ticks, to_beats, to_ticks};

const ALL_BARS: &str = "all";

/// A moment of a song as a musician counts it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place<'a> {
    pub section: &'a str,
    /// From 1.
    pub bar: usize,
    /// Quarter notes, from 1.
    pub beat: f64,
}

impl Song {
    pub fn bar_count(&self) -> usize {
        self.arrangement.last().map_or(0, |last| last.first_bar + self.sections[last.section].bars)
    }

    /// Up to the last bar line. Notes and tails may ring on after it.
    pub fn length_s(&self) -> f64 {
        self.seconds_at(self.bar_count(), 0.0)
    }

    /// The time at a share (0 to 1) of the way through a bar.
    pub fn seconds_at(&self, bar: usize, share: f64) -> f64 {
        let (placement, section) = self.placement_of(bar);
        let length = section.style.meter.bar();
        let start = placement.start + (bar - placement.first_bar) as Ticks * length;
        self.tempo.seconds_at(to_beats(start) + share * to_beats(length))
    }

    /// A playing transport at a frame, and for how many frames its tempo lasts.
    pub fn transport_at(&self, frame: u64, rate_hz: f64) -> (Transport, usize) {
        let changes = self.tempo.changes();
        let frames_until = |at_s: f64| ((at_s * rate_hz).round() as u64).saturating_sub(frame) as usize;
        let coming = changes.partition_point(|change| frames_until(change.at_s) == 0);
        let transport = self.tempo.transport_at((frame as f64 / rate_hz).max(changes[coming - 1].at_s));
        (transport, changes.get(coming).map_or(usize::MAX, |change| frames_until(change.at_s)))
    }

    /// How many times a metronome clicks in a bar.
    pub fn pulses_in(&self, bar: usize) -> usize {
        self.placement_of(bar).1.style.meter.pulses()
    }

    pub fn place_at(&self, seconds: f64) -> Place<'_> {
        let now = to_ticks(self.tempo.transport_at(seconds).position_beats);
        let placement = &self.arrangement[self.arrangement.partition_point(|each| each.start <= now).saturating_sub(1)];
        let section = &self.sections[placement.section];
        let (since, length) = (now - placement.start, section.style.meter.bar());
        let bar = placement.first_bar + (since / length) as usize + 1;
        Place { section: &section.name, bar, beat: to_beats(since % length) + 1.0 }
    }

    /// The bars meant by a section's name (its first playing), by "5", by "5-8" or by "all".
    pub fn bars_of(&self, text: &str) -> Result<Range<usize>, String> {
        let (text, count) = (text.trim(), self.bar_count());
        if let Some((placement, section)) = self.placed().find(|(_, section)| same_name(&section.name, text)) {
            return Ok(placement.first_bar..placement.first_bar + section.bars);
        }
        if text.eq_ignore_ascii_case(ALL_BARS) {
            return Ok(0..count);
        }
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        match (first.trim().parse::<usize>(), last.trim().parse()) {
            (Ok(first), Ok(last)) if 1 <= first && first <= last && last <= count => Ok(first - 1..last),
            _ => {
                let is_arranged = |index: &usize| self.arrangement.iter().any(|placement| placement.section == *index);
                let names =
                    (0..self.sections.len()).filter(is_arranged).map(|index| self.sections[index].name.as_str());
                let (found, known) = (shortened(text), choices(text, names));
                Err(format!("found \"{found}\", expected bars within 1-{count}, or a section that is played ({known})"))
            }
        }
    }

    /// Checks what is to be looped: bars as [`bars_of`](Self::bars_of) takes them, "on" for all or "off" for none.
    pub fn loop_of(&self, text: &str) -> Result<Option<String>, String> {
        match (self.bars_of(text), parse_switch(text.trim())) {
            (Ok(_), _) => Ok(Some(text.trim().into())),
            (Err(_), Some(is_on)) => Ok(is_on.then(|| ALL_BARS.into())),
            (Err(problem), None) => Err(format!("in the loop, {problem}")),
        }
    }

    /// Where a bar has gone in an edited song: the same playing of the same section, or else the same number.
    pub fn same_bar_in(&self, edited: &Song, bar: usize) -> usize {
        let (own, SongSection { name, .. }) = self.placement_of(bar);
        let earlier = self.placed().filter(|(each, _)| each.section == own.section && each.start < own.start).count();
        match edited.placed().filter(|(_, section)| section.name == *name).nth(earlier) {
            Some((placement, section)) => placement.first_bar + (bar - own.first_bar).min(section.bars - 1),
            None => bar.min(edited.bar_count() - 1),
        }
    }

    /// The arrangement in a line: "intro (bars 1-4), verse ×2 (5-20)".
    pub fn outline(&self) -> String {
        let runs = self.arrangement.chunk_by(|first, second| first.section == second.section).map(|run| {
            let (section, first) = (&self.sections[run[0].section], run[0].first_bar);
            let times = if run.len() > 1 { format!(" ×{}", run.len()) } else { String::new() };
            let label = if first == 0 { "bars " } else { "" };
            format!("{}{times} ({label}{}-{})", section.name, first + 1, first + run.len() * section.bars)
        });
        runs.collect::<Vec<_>>().join(", ")
    }

    /// Bars past the end belong to the last section.
    fn placement_of(&self, bar: usize) -> (&Placement, &SongSection) {
        let placement = &self.arrangement[self.arrangement.partition_point(|each| each.first_bar <= bar) - 1];
        (placement, &self.sections[placement.section])
    }
}
