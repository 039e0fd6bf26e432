//! Cuts a MIDI file's time into sections: at markers, at changes of signature, and every few bars.

use midly::{MetaMessage, TrackEventKind};

use super::MidiFile;
use crate::song::{KeySignature, TimeSignature};
use crate::time::{TICKS_PER_WHOLE_NOTE, Ticks, to_ticks};

/// For stretches without a marker.
const BARS_PER_SECTION: usize = 8;

#[derive(Clone, Copy)]
pub struct ImportedSection<'a> {
    pub start: Ticks,
    pub bars: usize,
    pub meter: TimeSignature,
    pub key: Option<KeySignature>,
    pub marker: Option<&'a [u8]>,
}

impl ImportedSection<'_> {
    pub fn end(&self) -> Ticks {
        self.start + self.bars as Ticks * self.meter.bar()
    }
}

/// Whole bars from 0 to at least `end`. What happens within a bar counts from the next.
pub fn outline<'a>(file: &MidiFile<'a>, end: Ticks) -> Vec<ImportedSection<'a>> {
    let mut marks = file
        .events
        .iter()
        .filter_map(|event| match event.kind {
            TrackEventKind::Meta(message) => Some((to_ticks(event.beat), message)),
            _ => None,
        })
        .peekable();
    let mut stretches: Vec<ImportedSection> = Vec::new();
    let (mut now, mut meter, mut key) = (0, TimeSignature::COMMON, None);
    while now < end {
        let mut marker = None;
        while let Some((_, message)) = marks.next_if(|&(time, _)| time <= now) {
            match message {
                MetaMessage::KeySignature(fifths, is_minor) => {
                    key = KeySignature::of_signature(fifths.into(), is_minor).or(key)
                }
                MetaMessage::Marker(name) => marker = Some(name),
                other => meter = meter_of(other).unwrap_or(meter),
            }
        }
        // A new time signature starts a bar, so the one that it cuts into is a short one, as a pickup is.
        let in_this_bar = marks.clone().take_while(|&(time, _)| time < now + meter.bar());
        let cut =
            in_this_bar.filter(|&(_, message)| meter_of(message).is_some()).find_map(|(time, _)| lasting(time - now));
        let bar = ImportedSection { start: now, bars: 1, meter: cut.unwrap_or(meter), key, marker };
        now = bar.end();
        match stretches.last_mut() {
            Some(last)
                if marker.is_none()
                    && (last.meter, last.key) == (bar.meter, key)
                    && (last.marker.is_some() || last.bars < BARS_PER_SECTION) =>
            {
                last.bars += 1;
            }
            _ => stretches.push(bar),
        }
    }
    stretches
}

fn meter_of(message: MetaMessage) -> Option<TimeSignature> {
    let MetaMessage::TimeSignature(count, power, ..) = message else { return None };
    TimeSignature::new(count, 1u8.checked_shl(power.into())?)
}

fn lasting(length: Ticks) -> Option<TimeSignature> {
    let unit = [4, 8, 16, TimeSignature::SHORTEST_UNIT]
        .into_iter()
        .find(|&unit| length * Ticks::from(unit) % TICKS_PER_WHOLE_NOTE == 0)?;
    TimeSignature::new((length * Ticks::from(unit) / TICKS_PER_WHOLE_NOTE).try_into().ok()?, unit)
}
