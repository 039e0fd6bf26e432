//! What must hold for any input to each parser: no panic, and what is accepted survives being written and read again.
//! The tests run these too, on every file in `fuzz/samples`.

use moondust_engine::{Event, Param, Patch};
use moondust_instance::{Instance, Role, Setup};
use moondust_listen::{Goal, ShapeRequest, Wish, wish_completions};
use moondust_presets::{Folders, Preset, decode_text};
use moondust_score::{MAX_LENGTH_S, MidiError, Phrase, Scale, Song, import_midi};

/// Panics on a fault, and says whether the input was accepted.
pub type Check = fn(&[u8]) -> bool;

pub const ALL: [(&str, Check); 10] = [
    ("preset", preset),
    ("value", value),
    ("pattern", pattern),
    ("song", song),
    ("midi", midi),
    ("state", state),
    ("route", route),
    ("scale", scale),
    ("wish", wish),
    ("goal", goal),
];

/// Exporting more would only slow the search down.
const MOST_NOTES_EXPORTED: usize = 500;
const MOST_BARS_EXPORTED: usize = 100;

fn assert_playable(patch: &Patch) {
    for param in Param::ALL {
        let (least, most) = param.range();
        assert!((least..=most).contains(&patch[param]), "{} is {}", param.id(), patch[param]);
    }
}

fn preset(bytes: &[u8]) -> bool {
    let Ok(preset) = Preset::parse(bytes, "input") else { return false };
    assert_playable(&preset.patch);
    preset.warnings();
    let written = preset.to_xml("Name");
    let again = Preset::parse(written.as_bytes(), "output").unwrap_or_else(|error| panic!("{error}\n{written}"));
    assert_eq!(again.patch, preset.patch);
    assert_eq!(again.to_xml("Name"), written);
    true
}

/// A damaged id mostly stands for some real one, or the search would spend its time on suggestions for ids.
fn likely_id(id: &str) -> &str {
    let is_kept = Param::from_id(id).is_some() || id.starts_with('?');
    if is_kept { id } else { Param::ALL[id.bytes().map(usize::from).sum::<usize>() % Param::COUNT].id() }
}

/// Lines of `id=value`.
fn value(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let changes = text.lines().filter_map(|line| line.split_once('=')).map(|(id, value)| (likely_id(id), value));
    let Ok(edited) = Patch::default().edited(changes) else { return false };
    assert_playable(&edited.patch);
    for &param in &edited.named {
        let shown = edited.patch.show(param);
        assert!(edited.patch.parse(param, &shown).is_ok(), "{} does not take its own {shown:?}", param.id());
    }
    true
}

fn assert_in_order(phrase: &Phrase) {
    assert!(phrase.events().is_sorted_by(|first, second| first.at_s <= second.at_s));
    assert!(phrase.events().iter().all(|timed| (0.0..=MAX_LENGTH_S).contains(&timed.at_s)));
}

fn pattern(bytes: &[u8]) -> bool {
    let Ok(phrase) = Phrase::from_pattern(&String::from_utf8_lossy(bytes), 120.0) else { return false };
    assert_in_order(&phrase);
    let mut is_down = [false; 128];
    for timed in phrase.events() {
        match timed.event {
            Event::NoteOn { key, .. } => is_down[usize::from(key)] = true,
            Event::NoteOff { key, .. } => is_down[usize::from(key)] = false,
            _ => {}
        }
    }
    assert!(!is_down.contains(&true), "a note is left hanging");
    true
}

fn assert_automation_plays(song: &Song, patch: &Patch) {
    const RATE_HZ: f64 = 8_000.0;
    let automation = song.automation(0, patch).expect("automation that has been checked");
    let end = (song.length_s() * RATE_HZ) as u64;
    for frame in (0..=17).map(|step| end * step / 16) {
        let moment = automation.at(song, RATE_HZ, (frame, end), |_, value| assert!(value.is_finite()));
        assert!(
            moment.steady_frames > 0 && moment.gains.iter().all(|&gain| gain <= 1.001 * automation.highest_gain(song))
        );
    }
    automation.extreme_patches(patch).iter().for_each(assert_playable);
}

fn song(bytes: &[u8]) -> bool {
    let text = Song::cleaned(&decode_text(bytes));
    Song::without_read_only_mark(&text);
    let Ok(song) = Song::parse(&text) else { return false };
    Song::parse(&Song::with_format_line(&text)).expect("the song with its format stated");
    let init = Patch::default();
    let patches_of = |song: &Song| song.patches(|_| Ok::<_, &str>(init.clone()));
    if let Ok(mut patches) = patches_of(&song) {
        assert_automation_plays(&song, &patches[0]);
        patches[0].set(Param::FilterCutoff, 432.0);
        let edited = song.with_overrides(&text, 0, &init, &[(Param::FilterCutoff, 432.0)]).expect("an override");
        // Automation that is relative to the cutoff may now be out of range.
        if !song.automated_params(0).contains(&Param::FilterCutoff) {
            assert_eq!(Song::parse(&edited).and_then(|song| patches_of(&song)), Ok(patches), "{edited}");
        }
    }
    let notes: usize = (0..song.tracks().len()).map(|track| song.note_count(track)).sum();
    if (1..=MOST_NOTES_EXPORTED).contains(&notes) && song.bar_count() <= MOST_BARS_EXPORTED {
        let _ = song.to_musicxml();
        midi(&song.to_midi());
    }
    true
}

fn midi(bytes: &[u8]) -> bool {
    if let Ok(phrase) = Phrase::from_midi(bytes) {
        assert_in_order(&phrase);
    }
    let imported = import_midi(bytes, "Title");
    assert!(!matches!(imported, Err(MidiError::NoSong(_))), "the import wrote a song with errors: {imported:?}");
    imported.is_ok_and(|imported| {
        Song::parse(&imported.text).and_then(|song| song.patches(|_| Ok::<_, &str>(Patch::default()))).expect("a song");
        true
    })
}

fn state(bytes: &[u8]) -> bool {
    let fresh = || Instance::new(Setup::new(Folders::under(std::env::temp_dir().join("moondust-fuzz")), Role::Plugin));
    let (first, second) = (fresh(), fresh());
    if first.restore(bytes).is_err() {
        assert_eq!(first.patch(), second.patch());
        return false;
    }
    assert_playable(&first.patch());
    second.restore(&first.state()).expect("a state that we saved");
    assert_eq!(second.patch(), first.patch());
    assert_eq!(second.options(), first.options());
    true
}

/// A route on each line.
fn route(bytes: &[u8]) -> bool {
    let mut patch = Patch::default();
    for line in String::from_utf8_lossy(bytes).lines() {
        if patch.parse_route(line).and_then(|route| patch.set_route(route)).is_err() {
            return false;
        }
    }
    assert_playable(&patch);
    for (_, route) in patch.routes() {
        let shown = patch.show_route(route);
        assert_eq!(patch.parse_route(&shown).ok(), Some(route), "{shown}");
    }
    true
}

/// A scale, and after a line of three dashes its mapping of keys.
fn scale(bytes: &[u8]) -> bool {
    let text = decode_text(bytes);
    let (scl, kbm) = text.split_once("\n---\n").map_or((&*text, None), |(scl, kbm)| (scl, Some(kbm)));
    let Ok(scale) = Scale::parse(scl, kbm) else { return false };
    assert_eq!(Scale::parse(scale.scl(), scale.kbm()), Ok(scale));
    true
}

fn wish(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    assert!(wish_completions(&text).iter().all(|whole| ShapeRequest::new(whole).check().is_ok()));
    if let Ok(wishes) = Wish::parse(&text, 1.0) {
        assert!(wishes.iter().all(|wish| Wish::AMOUNTS.contains(&wish.amount)));
    }
    let mut holding = ShapeRequest::new("louder");
    (holding.hold, holding.lock) = (vec![text.to_string()], vec![text.to_string()]);
    let _ = holding.check();
    ShapeRequest::new(text).check().is_ok()
}

fn goal(bytes: &[u8]) -> bool {
    let Ok(goal) = String::from_utf8_lossy(bytes).parse::<Goal>() else { return false };
    let mut request = ShapeRequest::new("");
    request.goals.push(goal);
    request.check().expect("a goal that was read");
    true
}
