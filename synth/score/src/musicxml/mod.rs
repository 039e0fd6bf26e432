//! A song as a MusicXML score: a staff for each track, with its chord symbols.
//!
//! The page shows notes as they are written. Swing is a word above the staff, and gates are left out.

mod rhythm;
mod staff;

use std::ops::Range;

use crate::chord::{Alteration, Chord, Degree};
use crate::pattern::WrittenNote;
use crate::pitch::Spelling;
use crate::song::{Song, SongError, SongSection, Style, Track, TrackPart};
use crate::time::{TICKS_PER_BEAT, Ticks, to_ticks};
use rhythm::{DIVISIONS, TICKS_PER_DIVISION};
use staff::Staff;

/// A held chord is written again in every bar, so a small song can make a huge score.
const MAX_BYTES: usize = 64 << 20;

/// One bar of the arrangement.
struct Bar<'a> {
    section: &'a SongSection,
    /// From the start of its section, in ticks.
    offset: Ticks,
    /// From the start of the song, in divisions.
    span: Range<Ticks>,
}

impl Song {
    /// An uncompressed MusicXML 3.1 file. Times off the grid go to the nearest thirty-second note or triplet.
    pub fn to_musicxml(&self) -> Result<String, SongError> {
        let mut xml = String::from(concat!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
            "<!DOCTYPE score-partwise PUBLIC \"-//Recordare//DTD MusicXML 3.1 Partwise//EN\" ",
            "\"http://www.musicxml.org/dtds/partwise.dtd\">\n<score-partwise version=\"3.1\">\n",
        ));
        xml += &format!("<work><work-title>{}</work-title></work>\n", escaped(&self.title));
        xml += "<identification><encoding><software>Moondust</software></encoding></identification>\n";
        // Many staves are printed smaller, as in a conductor's score.
        let staff_mm = if self.tracks.len() > 4 { 4.5 } else { 7.0 };
        xml += &format!(
            "<defaults><scaling><millimeters>{staff_mm}</millimeters><tenths>40</tenths></scaling></defaults>\n"
        );
        xml += "<part-list>\n";
        xml.extend((1..).zip(&self.tracks).map(|(number, track)| part_heading(number, track)));
        xml += "</part-list>\n";
        let bars = self.printed_bars();
        (0..self.tracks.len()).try_for_each(|track| self.write_part(track, &bars, &mut xml))?;
        Ok(xml + "</score-partwise>\n")
    }

    fn printed_bars(&self) -> Vec<Bar<'_>> {
        let bars = self.placed().flat_map(|(placement, section)| {
            let length = section.style.meter.bar();
            (0..section.length()).step_by(length as usize).map(move |offset| {
                let start = (placement.start + offset) / TICKS_PER_DIVISION;
                Bar { section, offset, span: start..start + length / TICKS_PER_DIVISION }
            })
        });
        bars.collect()
    }

    fn write_part(&self, track: usize, bars: &[Bar], xml: &mut String) -> Result<(), SongError> {
        let notes = self.placed().flat_map(|(placement, section)| {
            section.parts[track].notes.iter().map(|note| WrittenNote { start: placement.start + note.start, ..*note })
        });
        let staff = Staff::new(&notes.collect::<Vec<_>>(), bars.iter().map(|bar| bar.span.clone()));
        *xml += &format!("<part id=\"P{}\">\n", track + 1);
        let mut last_style = None;
        for (number, bar) in (1..).zip(bars) {
            *xml += &format!("<measure number=\"{number}\">\n");
            let before = last_style.replace(&bar.section.style);
            *xml += &attributes(before, &bar.section.style, staff.clef());
            if track == 0 {
                *xml += &self.directions(bar, before);
            }
            *xml += &harmonies(bar, &bar.section.parts[track]);
            staff.write_bar(&bar.span, xml);
            if number == bars.len() {
                *xml += "<barline location=\"right\"><bar-style>light-heavy</bar-style></barline>\n";
            }
            *xml += "</measure>\n";
            if xml.len() > MAX_BYTES {
                let limit = format!("the score would pass the limit of {} MB", MAX_BYTES >> 20);
                return Err(SongError::of_whole(limit + "; export fewer tracks or bars, or a MIDI file"));
            }
        }
        *xml += "</part>\n";
        Ok(())
    }

    /// The section's name, the tempo and the swing, above the top staff.
    fn directions(&self, bar: &Bar, before: Option<&Style>) -> String {
        let direction = |content: String, rest: String| {
            format!("<direction placement=\"above\"><direction-type>{content}</direction-type>{rest}</direction>\n")
        };
        let mut xml = String::new();
        if bar.offset == 0 {
            xml += &direction(format!("<rehearsal>{}</rehearsal>", escaped(&bar.section.name)), String::new());
        }
        // One mark a bar, as an imported ritardando can change the tempo on every note.
        let changes = self.tempo.changes();
        let division_of = |beat| to_ticks(beat) / TICKS_PER_DIVISION;
        let next = changes.get(changes.partition_point(|change| division_of(change.beat) < bar.span.start));
        if let Some(change) = next.filter(|change| division_of(change.beat) < bar.span.end) {
            let mark = format!(
                "<metronome><beat-unit>quarter</beat-unit><per-minute>{:.0}</per-minute></metronome>",
                change.bpm
            );
            let offset = division_of(change.beat) - bar.span.start;
            xml += &direction(mark, format!("<offset>{offset}</offset><sound tempo=\"{:.2}\"/>", change.bpm));
        }
        let swung = bar.section.style.swung_step();
        if swung != before.and_then(Style::swung_step) {
            let words =
                swung.map_or("Straight", |step| if step == TICKS_PER_BEAT / 2 { "Swing" } else { "Swing 16ths" });
            xml += &direction(format!("<words>{words}</words>"), String::new());
        }
        xml
    }
}

fn part_heading(number: usize, track: &Track) -> String {
    let (name, preset) = (escaped(&track.name), escaped(&track.preset));
    let program = track.midi_program.unwrap_or(0) + 1;
    format!(
        "<score-part id=\"P{number}\"><part-name>{name}</part-name><part-abbreviation>{name}</part-abbreviation>\
         <score-instrument id=\"I{number}\"><instrument-name>{preset}</instrument-name></score-instrument>\
         <midi-instrument id=\"I{number}\"><midi-program>{program}</midi-program></midi-instrument></score-part>\n"
    )
}

/// Control characters cannot stand in XML at all, escaped or not.
fn escaped(text: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_forbidden, " ")).into_owned()
}

/// What has changed since the bar before.
fn attributes(before: Option<&Style>, style: &Style, clef: &str) -> String {
    let Style { key, meter, .. } = *style;
    let changes = [
        before.is_none().then(|| format!("<divisions>{DIVISIONS}</divisions>")),
        (before.is_none_or(|before| before.key.fifths != key.fifths))
            .then(|| format!("<key><fifths>{}</fifths><mode>{}</mode></key>", key.fifths, key.mode())),
        (before.is_none_or(|before| before.meter != meter))
            .then(|| format!("<time><beats>{}</beats><beat-type>{}</beat-type></time>", meter.count, meter.unit)),
        before.is_none().then(|| format!("<clef>{clef}</clef>")),
    ];
    let changes: String = changes.into_iter().flatten().collect();
    if changes.is_empty() { changes } else { format!("<attributes>{changes}</attributes>\n") }
}

/// A chord that is struck again within the bar is named once.
fn harmonies(bar: &Bar, part: &TrackPart) -> String {
    let from_here = &part.chords[part.chords.partition_point(|(start, _)| *start < bar.offset)..];
    let chords =
        &from_here[..from_here.partition_point(|(start, _)| *start < bar.offset + bar.section.style.meter.bar())];
    let firsts = chords.chunk_by(|first, second| first.1 == second.1).map(|run| &run[0]);
    firsts.map(|(start, chord)| harmony(chord, (start - bar.offset) / TICKS_PER_DIVISION)).collect()
}

fn harmony(chord: &Chord, offset: Ticks) -> String {
    let name = |element: &str, spelling: Spelling| {
        let (letter, sharps) = (spelling.letter(), spelling.sharps());
        format!(
            "<{element}><{element}-step>{letter}</{element}-step><{element}-alter>{sharps}</{element}-alter></{element}>"
        )
    };
    let degree = |Degree(number, sharps), change: &str| {
        format!(
            "<degree><degree-value>{number}</degree-value><degree-alter>{sharps}</degree-alter>\
             <degree-type>{change}</degree-type></degree>"
        )
    };
    let degrees = chord.alterations.iter().map(|&alteration| match alteration {
        Alteration::Alter(own) if chord.quality.has_degree(own.0) => degree(own, "alter"),
        Alteration::Add(own) | Alteration::Alter(own) => degree(own, "add"),
        Alteration::Suspend(own) => degree(own, "add") + &degree(Degree(3, 0), "subtract"),
    });
    format!(
        "<harmony>{}<kind text=\"{}\">{}</kind>{}{}<offset>{offset}</offset></harmony>\n",
        name("root", chord.root),
        chord.quality.symbols[0],
        chord.quality.musicxml_kind,
        chord.bass.map(|bass| name("bass", bass)).unwrap_or_default(),
        degrees.collect::<String>(),
    )
}

#[cfg(test)]
mod tests;
