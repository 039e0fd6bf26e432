"""Songs against other people's files and programs: Debian's MIDI files, mido as the reader, and MuseScore."""

import os
import shutil
import subprocess
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import mido
import numpy as np
import pytest

# From the packages openttd-openmsx and planetblupi-music-midi.
MIDI_FILES = [
    *sorted(Path("/usr/share/games/openttd/baseset/openmsx").glob("*.mid")),
    *sorted(Path("/usr/share/planetblupi/music").glob("*.mid")),
]
MUSESCORE = shutil.which("musescore3")


@pytest.fixture
def song(tmp_path):
    def run(*arguments):
        environment = {**os.environ, "MOONDUST_HOME": str(tmp_path)}
        command = [Path(os.environ["MOONDUST_BIN"]).resolve(), "song", *arguments]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    return run


def key_moves(path):
    """By channel and key: the presses as (seconds, velocity), and the times of the releases that end one."""
    presses, releases, held, now = defaultdict(list), defaultdict(list), Counter(), 0.0
    for message in mido.MidiFile(path, clip=True):
        now += message.time
        if message.type not in ("note_on", "note_off"):
            continue
        key = (message.channel, message.note)
        if message.type == "note_on" and message.velocity:
            presses[key].append((now, message.velocity))
            held[key] += 1
        elif held[key]:
            releases[key].append(now)
            held[key] -= 1
    return presses, releases


@pytest.mark.parametrize("original", MIDI_FILES, ids=lambda path: path.stem)
def test_a_real_midi_file_keeps_its_notes_velocities_and_timing(original, song, tmp_path):
    song("import", original, "--out", "song.toml")
    song("export", "song.toml", "--out", "again.mid")
    presses, releases = key_moves(original)
    presses_again, releases_again = key_moves(tmp_path / "again.mid")

    def in_order(notes):
        return sorted(notes, key=lambda note: (round(note[0], 3), note[1]))

    assert presses and presses.keys() == presses_again.keys()
    for key, notes in presses.items():
        times, velocities = zip(*in_order(notes))
        times_again, velocities_again = zip(*in_order(presses_again[key]))
        assert velocities_again == velocities
        assert times_again == pytest.approx(times, abs=1e-4)
        # A note of no length gets the shortest one, and one that is never released gets an end.
        if len(releases[key]) == len(notes):
            assert releases_again[key] == pytest.approx(releases[key], abs=1e-3)


def controller_moves(path):
    """By channel and kind: each change of a bend (in semitones), pedal, volume, pan, wheel or expression, as (seconds,
    value). What comes before the channel's first note counts as its state at that note."""
    at_rest = {"bend": 0, "pressure": 0, 1: 0, 11: 127, 64: 0}
    moves, first_notes, ranges, selected, now = defaultdict(list), {}, {}, defaultdict(dict), 0.0
    for message in mido.MidiFile(path, clip=True):
        now += message.time
        channel = getattr(message, "channel", None)
        if message.type == "note_on" and message.velocity:
            first_notes.setdefault(channel, now)
        elif message.type == "pitchwheel":
            moves[channel, "bend"].append((now, message.pitch / 8192 * ranges.get(channel, 2)))
        elif message.type == "aftertouch":
            moves[channel, "pressure"].append((now, message.value))
        elif message.type == "control_change":
            if message.control in (100, 101):
                selected[channel][message.control] = message.value
            elif message.control in (98, 99):
                selected[channel].clear()
            elif message.control == 6 and selected[channel] == {100: 0, 101: 0}:
                ranges[channel] = message.value
            elif message.control == 121:
                for kind, value in at_rest.items():
                    moves[channel, kind].append((now, value))
            else:
                moves[channel, message.control].append((now, message.value))
    changes = {}
    for channel, first_s in first_notes.items():
        for kind, value in {**at_rest, 7: 100, 10: 64}.items():
            states = {0.0: value} | {max(at_s - first_s, 0.0): value for at_s, value in moves[channel, kind]}
            changes[channel, kind] = [next(run) for _, run in groupby(states.items(), key=lambda state: state[1])]
    return changes


@pytest.mark.parametrize("original", MIDI_FILES, ids=lambda path: path.stem)
def test_a_real_midi_file_keeps_its_bends_pedals_and_volumes(original, song, tmp_path):
    song("import", original, "--out", "song.toml")
    song("export", "song.toml", "--out", "again.mid")
    before, after = controller_moves(original), controller_moves(tmp_path / "again.mid")
    assert before.keys() == after.keys()
    for key, changes in before.items():
        assert np.array(after[key]) == pytest.approx(np.array(changes), abs=2e-3), key


def struck_keys(score):
    steps = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
    return Counter(
        steps[note.findtext("pitch/step")]
        + int(note.findtext("pitch/alter", "0"))
        + 12 * int(note.findtext("pitch/octave"))
        + 12
        for note in score.iter("note")
        if note.find("pitch") is not None and note.find("tie[@type='stop']") is None
    )


@pytest.mark.skipif(not MUSESCORE, reason="musescore3 is not installed")
@pytest.mark.parametrize("example", ["Earthrise", "Liftoff", "Rover Run"])
def test_musescore_reads_every_note_and_chord_symbol(example, song, tmp_path):
    song("export", example, "--out", "ours.musicxml")
    song("export", example, "--out", "ours.mid")
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "QT_QPA_PLATFORM": "offscreen",
    }
    command = [
        MUSESCORE,
        "--no-synthesizer",
        "--no-midi",
        "-o",
        "theirs.musicxml",
        "ours.musicxml",
    ]
    run = subprocess.run(
        command,
        cwd=tmp_path,
        env=environment,
        check=True,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert "Error" not in run.stderr

    ours, theirs = (ElementTree.parse(tmp_path / f"{name}.musicxml") for name in ("ours", "theirs"))
    presses, _ = key_moves(tmp_path / "ours.mid")
    assert struck_keys(theirs) == Counter(key for (_, key), notes in presses.items() for _ in notes)

    def chords(score):
        return [(each.findtext("root/root-step"), each.findtext("bass/bass-step")) for each in score.iter("harmony")]

    assert chords(theirs) == chords(ours)
