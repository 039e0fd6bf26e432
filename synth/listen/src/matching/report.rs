//! A match in words and in a picture, and the names of what can be locked.

use moondust_engine::{Param, Part, Section, near_matches};
use moondust_score::note_name;

use super::{FAIR_RENDERS, Matched, Recording, Request};
use crate::{Audio, Error, Heard, Listener, differences, measure, picture};

impl Matched {
    /// How close it came, how to play it, and what still differs: a sentence a line.
    pub fn describe(&self, recording: &Recording) -> Vec<String> {
        let start =
            if self.start_name.is_empty() { "the given sound".into() } else { format!("{:?}", self.start_name) };
        let (before, after) = (self.start.distance_db, self.best.distance_db);
        let verdict = match after {
            ..1.5 => "very close",
            ..3.0 => "close",
            ..5.0 => "similar",
            _ => "only a rough likeness",
        };
        let mut lines = vec![format!(
            "Distance: {before:.1} dB from {start}, now {after:.1} dB ({verdict}), after {} renders.",
            self.renders
        )];
        lines.extend(self.beyond.iter().map(|reason| format!("This sound is beyond this synth: {reason}.")));
        if self.renders < FAIR_RENDERS && self.beyond.is_none() && after >= 1.5 {
            lines.push("That was a short search; more time, or a less busy machine, should come closer.".into());
        }
        let pitch = if recording.heard_note.is_some() { "" } else { ", and has no clear pitch" };
        lines.push(format!(
            "The note starts at {:.2} s{pitch}. To hear the match, hold {} for {:.2} s.",
            recording.start_s,
            note_name(self.best.key),
            self.best.hold_s
        ));
        lines.extend(recording.damage().map(|damage| format!("Warning: {damage}")));
        if recording.is_cut_short {
            lines.push(format!("Only its first {:.0} s were matched.", recording.seconds()));
        }
        if recording.ends_while_held(self.best.hold_s) {
            let release_s = self.best.patch[Param::EnvRelease];
            lines.push(format!(
                "The recording ends before the note does, so the release of {release_s:.1} s was not heard."
            ));
        }
        if recording.raised_db >= 1.0 {
            lines.push(format!("The recording is very quiet, so the patch is {:.0} dB louder.", recording.raised_db));
        }
        lines.push(match self.remaining_differences(recording).join("; ") {
            none if none.is_empty() => "No measure still differs audibly.".into(),
            some => format!("Against the recording, the patch is still: {some}."),
        });
        lines
    }

    /// A PNG of the recording and the match together.
    pub fn picture(&self, recording: &Recording) -> Result<Vec<u8>, Error> {
        picture(&[("Recording", &heard(&recording.audio)?), ("Match", &heard(&self.audio)?)])
    }

    fn remaining_differences(&self, recording: &Recording) -> Vec<String> {
        measure(&self.audio).map(|measures| differences(&recording.measures, &measures)).unwrap_or_default()
    }
}

fn heard(audio: &Audio) -> Result<Heard, Error> {
    let mut listener = Listener::new(audio.rate_hz)?;
    listener.push(&audio.left, &audio.right);
    listener.finish()
}

impl Request {
    /// Locks sections by name, such as `Filter` or `amp envelope`. `effects`, `envelopes` and `LFOs` name several.
    pub fn lock(&mut self, names: &str) -> Result<(), Error> {
        use Section::*;
        let squeezed = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let of_part = |part| Section::ALL.into_iter().filter(|section| section.part() == part).collect();
        for name in names.split(',').filter(|name| !name.trim().is_empty()) {
            let wanted = squeezed(name);
            let sections = match wanted.as_str() {
                "effects" | "fx" => of_part(Part::Effect),
                "envelopes" => of_part(Part::Envelope),
                "lfos" => vec![Lfo1, Lfo2, VoiceLfo1, VoiceLfo2, Routes],
                "eq" => vec![Equalizer],
                _ => Section::ALL.into_iter().filter(|section| squeezed(section.name()) == wanted).collect::<Vec<_>>(),
            };
            if sections.is_empty() {
                let known = Section::ALL.map(Section::name);
                let near = near_matches(name.trim(), known).first().map(|near| format!(" Did you mean {near}?"));
                return Err(Error::Request(format!(
                    "{:?} is not a section.{} They are: {}; or effects, envelopes or LFOs for several.",
                    name.trim(),
                    near.unwrap_or_default(),
                    known.join(", ")
                )));
            }
            self.locked.extend(sections);
        }
        Ok(())
    }
}
