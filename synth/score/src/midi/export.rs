//! A song as a Standard MIDI File of type 1: a track of tempos and markers, then one for each of the song's.

use std::collections::{HashMap, HashSet};

use midly::num::{u15, u24, u28};
use midly::{Format, Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind};
use moondust_engine::{Param, Patch};

use super::channel::Channel;
use super::{BANK_CONTROLLER, DRUM_BANK, DRUM_CHANNEL, microseconds_per_beat};
use crate::song::{Control, Controller, Curve, Song, bend_semitones};
use crate::time::{DAW_TICKS_PER_BEAT, TICKS_PER_BEAT, Ticks, to_ticks};

/// A ramp becomes a message this often, or less often if that would make more than [`MOST_RAMP_STEPS`] in all.
const RAMP_STEP: Ticks = TICKS_PER_BEAT / 32;
const MOST_RAMP_STEPS: Ticks = 200_000;
/// Where the volume controller ends.
const LOUDEST_VOLUME_DB: f32 = 4.25;

type Timed<'a> = (Ticks, TrackEventKind<'a>);
type TimedMessages = Vec<(Ticks, MidiMessage)>;

/// A Standard MIDI File made from a song.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MidiExport {
    pub bytes: Vec<u8>,
    /// Sentences on what it lacks, and on what not every program will follow.
    pub remarks: Vec<String>,
}

impl Song {
    /// As [`export_midi`](Self::export_midi), without the tracks' presets.
    pub fn to_midi(&self) -> Vec<u8> {
        self.export_midi(&self.stand_in_patches()).bytes
    }

    /// What [`export_midi`](Self::export_midi) can do with where the presets are not to be had.
    pub fn stand_in_patches(&self) -> Vec<Patch> {
        let patch = |track: usize| {
            let own = self.tracks[track].patch(&Patch::default()).unwrap_or_default();
            // The preset may give a bend the range that it needs.
            let bends_fit = self.curves(track, &own, has_message).is_ok();
            if bends_fit {
                own
            } else {
                Patch::default().with(Param::PitchBendAmount, Param::PitchBendAmount.range().1)
            }
        };
        (0..self.tracks.len()).map(patch).collect()
    }

    /// The notes as they are played, swing included, with the controllers, volumes and pans. Muted tracks are there too.
    /// `patches` are as [`patches`](Self::patches) gives them, for the reach of each track's bends.
    pub fn export_midi(&self, patches: &[Patch]) -> MidiExport {
        let channels = self.channels();
        let curves = patches.iter().enumerate().map(|(track, patch)| self.curves(track, patch, has_message));
        let curves: Vec<Vec<Curve>> = curves.map(Result::unwrap_or_default).collect();
        let ramps = curves.iter().flatten().flat_map(|curve| curve.points.windows(2)).filter(|pair| pair[1].ramps_in);
        let ramp_steps: Ticks = ramps.map(|pair| (pair[1].at - pair[0].at) / RAMP_STEP).sum();
        let ramp_step = RAMP_STEP * (1 + ramp_steps / MOST_RAMP_STEPS);

        let (mut tracks, mut sent) = (vec![self.conductor_events()], HashSet::new());
        for (track, (mut messages, curves)) in self.program_changes(&channels).into_iter().zip(&curves).enumerate() {
            if curves.iter().any(|curve| curve.control == Control::Controller(Controller::Bend)) {
                let range =
                    [(101, 0), (100, 0), (6, bend_semitones(&patches[track]) as u8), (38, 0), (101, 127), (100, 127)];
                messages.extend(range.map(|(number, value)| (0, controller(number, value))));
            }
            let own = &self.tracks[track];
            for (control, value) in [(Control::Volume, own.volume_db), (Control::Pan, own.pan)] {
                let value =
                    curves.iter().find(|curve| curve.control == control).map_or(value, |curve| curve.value_at(0));
                messages.push((0, control.message(control.to_number(value))));
            }
            // The drums of one kit share a channel, and each has the kit's controllers.
            let moves = curves.iter().flat_map(|curve| moves_of(curve, ramp_step));
            messages.extend(moves.filter(|&timed| sent.insert((channels[track], timed))));
            tracks.push(self.track_events(track, channels[track], messages));
        }
        // The coarsest resolution that moves nothing, as some programs choke on fine ones.
        let mut tick = TICKS_PER_BEAT / DAW_TICKS_PER_BEAT;
        while tracks.iter().flatten().any(|(time, _)| time % tick != 0) {
            tick /= 2;
        }
        let end = self.placed().last().map_or(0, |(placement, section)| placement.start + section.length());
        let tracks: Vec<_> = tracks.into_iter().map(|events| with_deltas(events, end, tick)).collect();
        let header = Header::new(Format::Parallel, Timing::Metrical(u15::new((TICKS_PER_BEAT / tick) as u16)));
        let mut bytes = Vec::new();
        midly::write_std(&header, &tracks, &mut bytes).expect("a song's limits keep it within a MIDI file's");
        MidiExport { bytes, remarks: self.export_remarks(&channels, &curves) }
    }

    fn export_remarks(&self, channels: &[Channel], curves: &[Vec<Curve>]) -> Vec<String> {
        let mut left_out = Vec::new();
        for (index, track) in self.tracks.iter().enumerate() {
            left_out.extend(self.automated_params(index).iter().map(|param| format!("{}.{}", track.name, param.id())));
            left_out.extend(track.duck.as_ref().map(|_| format!("the ducking of {}", track.name)));
            let volumes = curves[index].iter().filter(|it| it.control == Control::Volume).flat_map(|it| &it.points);
            let loudest_db = volumes.map(|point| point.value).fold(track.volume_db, f32::max);
            left_out
                .extend((loudest_db > LOUDEST_VOLUME_DB).then(|| format!("the volume of {} above +4 dB", track.name)));
        }
        left_out.extend(self.has_limiter().then(|| "the limiter".into()));
        let ports = channels.iter().map(|channel| channel.port).collect::<HashSet<_>>().len();
        let remarks = [
            (!left_out.is_empty()).then(|| format!("A MIDI file has no place for: {}.", left_out.join(", "))),
            (ports > 1).then(|| {
                format!(
                    "The tracks need more than 16 channels, so they are on {ports} MIDI ports. A player that ignores \
                     ports will give some of them another track's sound."
                )
            }),
        ];
        remarks.into_iter().flatten().collect()
    }

    fn conductor_events(&self) -> Vec<Timed<'_>> {
        const CLOCKS_PER_CLICK: u8 = 24;
        const THIRTY_SECONDS_PER_BEAT: u8 = 8;
        let mut events = vec![(0, MetaMessage::TrackName(self.title.as_bytes()))];
        let (mut last_meter, mut last_key) = (None, None);
        for (placement, section) in self.placed() {
            let (meter, key) = (section.style.meter, section.style.key);
            if last_meter.replace(meter) != Some(meter) {
                let unit = meter.unit.ilog2() as u8;
                let signature =
                    MetaMessage::TimeSignature(meter.count, unit, CLOCKS_PER_CLICK, THIRTY_SECONDS_PER_BEAT);
                events.push((placement.start, signature));
            }
            if last_key.replace(key) != Some(key) {
                events.push((placement.start, MetaMessage::KeySignature(key.fifths as i8, key.is_minor())));
            }
            events.push((placement.start, MetaMessage::Marker(section.name.as_bytes())));
        }
        for change in self.tempo.changes() {
            let microseconds = u24::try_from(microseconds_per_beat(change.bpm)).unwrap_or(u24::max_value());
            events.push((to_ticks(change.beat), MetaMessage::Tempo(microseconds)));
        }
        events.into_iter().map(|(time, message)| (time, TrackEventKind::Meta(message))).collect()
    }

    fn track_events(&self, index: usize, channel: Channel, settings: TimedMessages) -> Vec<Timed<'_>> {
        let track = &self.tracks[index];
        // Releases stand first, so that a key is up before it, or the pedal, goes down at the same moment.
        let releases =
            self.strikes(index).map(|note| (note.up, MidiMessage::NoteOff { key: note.key.into(), vel: 64.into() }));
        let presses = self
            .strikes(index)
            .map(|note| (note.down, MidiMessage::NoteOn { key: note.key.into(), vel: note.velocity.into() }));
        let names =
            [MetaMessage::TrackName(track.name.as_bytes()), MetaMessage::InstrumentName(track.preset.as_bytes())];
        let port = (channel.port > 0).then(|| MetaMessage::MidiPort(channel.port.into()));
        let opening = names.into_iter().chain(port).map(|meta| (0, TrackEventKind::Meta(meta)));
        let on_channel = |(time, message)| (time, TrackEventKind::Midi { channel: channel.number.into(), message });
        opening.chain(releases.chain(settings).chain(presses).map(on_channel)).collect()
    }

    /// Tracks that name no channel take those that no track names, but for the drums' one, and then the next port's.
    fn channels(&self) -> Vec<Channel> {
        let named =
            |track: &crate::Track| Some(Channel { port: track.midi_port.unwrap_or(0), number: track.midi_channel? });
        let mut channels: Vec<_> = self.tracks.iter().map(named).collect();
        for (index, track) in self.tracks.iter().enumerate().filter(|(_, track)| track.midi_channel.is_none()) {
            let ports = (track.midi_port.unwrap_or(0)..).map(|port| port % 128);
            let mut all = ports.flat_map(|port| (0..16).map(move |number| Channel { port, number }));
            channels[index] = all.find(|&channel| channel.number != DRUM_CHANNEL && !channels.contains(&Some(channel)));
        }
        channels.into_iter().flatten().collect()
    }

    /// For each track. Tracks that share a channel each choose their sound again before they come in.
    fn program_changes(&self, channels: &[Channel]) -> Vec<TimedMessages> {
        let tracks = 0..self.tracks.len();
        let strikes = tracks.clone().flat_map(|track| self.strikes(track).map(move |note| (note.down, track)));
        let silent = tracks.filter(|&track| self.note_count(track) == 0).map(|track| (0, track));
        let mut entries: Vec<_> = silent.chain(strikes).collect();
        entries.sort_by_key(|&(at, _)| at);
        let (mut changes, mut chosen) = (vec![Vec::new(); self.tracks.len()], HashMap::new());
        for (at, track) in entries {
            let (bank, program) = (self.tracks[track].midi_bank, self.tracks[track].midi_program);
            let before = chosen.insert(channels[track], (bank, program));
            if before.unwrap_or_default() != (bank, program) {
                let at = if before.is_some() { at } else { 0 };
                let usual_bank = if channels[track].number == DRUM_CHANNEL { DRUM_BANK } else { 0 };
                let bank = bank.or(before.and_then(|(bank, _)| bank.and(Some(usual_bank))));
                changes[track].extend(bank.map(|bank| (at, controller(BANK_CONTROLLER, bank))));
                changes[track].push((at, MidiMessage::ProgramChange { program: program.unwrap_or(0).into() }));
            }
        }
        changes
    }
}

fn has_message(control: Control) -> bool {
    !matches!(control, Control::Param(_))
}

fn controller(number: u8, value: u8) -> MidiMessage {
    MidiMessage::Controller { controller: number.into(), value: value.into() }
}

/// A message wherever the control's number changes. The opening volume and pan are sent with the track's settings.
fn moves_of(curve: &Curve, ramp_step: Ticks) -> TimedMessages {
    let control = curve.control;
    let times = curve.points.windows(2).flat_map(|pair| {
        let ramp = if pair[1].ramps_in { pair[0].at..pair[1].at } else { 0..0 };
        ramp.step_by(ramp_step as usize).chain([pair[1].at])
    });
    let is_setting = matches!(control, Control::Volume | Control::Pan);
    let mut last = if is_setting { control.to_number(curve.value_at(0)) } else { control.opening_number() };
    let numbers = times.map(|at| (at, control.to_number(curve.value_at(at))));
    let changes = numbers.filter(|&(_, number)| std::mem::replace(&mut last, number) != number);
    changes.map(|(at, number)| (at, control.message(number))).collect()
}

fn with_deltas(mut events: Vec<Timed<'_>>, end: Ticks, tick: Ticks) -> Vec<TrackEvent<'_>> {
    events.sort_by_key(|&(time, _)| time);
    events.push((events.last().map_or(end, |&(time, _)| time.max(end)), TrackEventKind::Meta(MetaMessage::EndOfTrack)));
    let mut now = 0;
    let with_delta = |(time, kind)| {
        let since = time - std::mem::replace(&mut now, time);
        TrackEvent { delta: u28::new((since / tick) as u32), kind }
    };
    events.into_iter().map(with_delta).collect()
}
