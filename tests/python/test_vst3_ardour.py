"""The bundled VST3 in Debian's Ardour, run headless on its dummy audio driver. Skipped where Ardour is missing."""

import os
import shutil
import subprocess
import time
import xml.etree.ElementTree as ET
from contextlib import contextmanager
from pathlib import Path

import mido
import numpy as np
import pytest
from scipy.io import wavfile

INSTALLED = max(Path("/usr/lib").glob("ardour*/luasession"), default=None)
pytestmark = [
    pytest.mark.skipif(INSTALLED is None, reason="needs Ardour"),
    pytest.mark.filterwarnings("ignore::scipy.io.wavfile.WavFileWarning"),
]

# Runs each line of its input and prints the result, marked so that it stands out from Ardour's log.
SERVANT = """
AudioEngine:set_backend("None (Dummy)", "", "")
function synth() return Session:route_by_name("Pad"):nth_plugin(0) end
function cutoff_hz()
  local plugin = synth():to_insert():plugin(0)
  for index = 0, plugin:parameter_count() - 1 do
    if plugin:parameter_label(index) == "Filter Cutoff" then
      return (ARDOUR.LuaAPI.get_processor_param(synth(), index))
    end
  end
end
for line in io.lines() do
  io.write("\\nresult: ", tostring((assert(load(line))())), "\\n")
  io.flush()
end
close_session()
"""
ADD_TRACK = """
local midi, stereo = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1), ARDOUR.ChanCount(ARDOUR.DataType("audio"), 2)
local info = ARDOUR.LuaAPI.new_plugin_info("Moondust", ARDOUR.PluginType.VST3)
local order, mode = ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal
Session:new_midi_track(midi, stereo, true, info, nil, nil, 1, "Pad", order, mode, false)
return synth():name()
"""
SAVE = 'return Session:save_state("", false, false, false, false, false)'
PEAK_DB = "return Session:master_out():peak_meter():meter_level(0, ARDOUR.MeterType.MeterMaxPeak)"
BEATS = 8


class Ardour:
    def __init__(self, folder, vst3):
        self.folder, self.session = folder, folder / "song"
        home = folder / "home"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "MOONDUST_HOME": os.environ["MOONDUST_HOME"],
            "LD_LIBRARY_PATH": str(INSTALLED.parent),
        }
        installed = shutil.copytree(vst3, home / ".vst3" / vst3.name)
        # Ardour trusts a scan only if it is at least a second younger than the library.
        for library in installed.rglob("*.so"):
            os.utime(library, (1e9, 1e9))
        self.run(INSTALLED.with_name("ardour-vst3-scanner"), installed)
        (folder / "servant.lua").write_text(SERVANT)

    def run(self, *command):
        subprocess.run(command, env=self.environment, check=True, timeout=300)

    @contextmanager
    def running(self):
        command = [f"{INSTALLED.parent.name}-lua", self.folder / "servant.lua"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=self.environment, **pipes) as process:

            def lua(code):
                print(code.replace("\n", " "), file=process.stdin, flush=True)
                results = (line for line in process.stdout if line.startswith("result"))
                return next(results).removeprefix("result:").strip()

            yield lua
            process.communicate(timeout=120)
        assert process.returncode == 0

    def add_chord_region(self):
        """Headless Ardour cannot import, so the region is written into the session's file."""
        keys = (48, 55, 64)
        track = mido.MidiTrack(mido.Message("note_on", note=key) for key in keys)
        for key in keys:
            ticks = 480 * (BEATS - 1) if key == keys[0] else 0
            track.append(mido.Message("note_off", note=key, time=ticks))
        midi = mido.MidiFile(type=0, ticks_per_beat=480, tracks=[track])
        midi.save(self.session / "interchange/song/midifiles/chord.mid")

        path, end = self.session / "song.ardour", f"b{1920 * BEATS}"
        tree = ET.parse(path)
        source = 'name="chord.mid" type="midi" flags="" origin="" id="90000"'
        region = f'name="chord" type="midi" id="90001" source-0="90000" start="b0" length="{end}@b0"'
        location = f'name="session" id="90002" start="b0" end="{end}" flags="IsSessionRange" locked="0"'
        tree.find("Sources").append(ET.fromstring(f"<Source {source}/>"))
        tree.find("Playlists/Playlist").append(ET.fromstring(f"<Region {region}/>"))
        tree.find("Locations").append(ET.fromstring(f"<Location {location}/>"))
        tree.write(path)

    def export(self):
        wav = self.folder / "export.wav"
        command = f"{INSTALLED.parent.name}-export"
        self.run(command, "--bitdepth", "float", "--output", wav, self.session, "song")
        rate_hz, samples = wavfile.read(wav)
        return samples[rate_hz : 2 * rate_hz, 0], rate_hz


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_session_plays_a_region_and_reopens_with_an_assistants_edit(tmp_path, vst3, assistant, centroid_hz):
    ardour = Ardour(tmp_path, vst3)
    reopen = f'load_session([[{ardour.session}]], "song")'
    with ardour.running() as lua:
        lua(f'create_session([[{ardour.session}]], "song", 48000)')
        assert lua(ADD_TRACK) == "Moondust"
        assistant("load_preset", preset="Comet Lead", confirm=True)
        assert lua(SAVE) == "0"
    ardour.add_chord_region()
    bright, rate_hz = ardour.export()
    # Ardour also sends what it reads from the plugin's MIDI controllers, which must leave the sound as it is.
    midi, offline = ardour.session / "interchange/song/midifiles/chord.mid", tmp_path / "offline.wav"
    subprocess.run([os.environ["MOONDUST_BIN"], "render", "Comet Lead", "--midi", midi, "--out", offline], check=True)
    expected = wavfile.read(offline)[1][rate_hz : 2 * rate_hz, 0]
    assert np.std(bright) == pytest.approx(np.std(expected), rel=0.05)
    assert centroid_hz(bright, rate_hz) == pytest.approx(centroid_hz(expected, rate_hz), rel=0.05)

    with ardour.running() as lua:
        lua(reopen)
        lua("Session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)")
        wait_until(lambda: float(lua(PEAK_DB)) > -30)
        status = assistant("get_status")
        assert "Ardour" in status and "Pad" in status and "Comet Lead" in status
        assistant("adjust_current_sound", changes={"filterCutoff": 300}, confirm=True)
        wait_until(lambda: round(float(lua("return cutoff_hz()"))) == 300)
        assert lua(SAVE) == "0"

    with ardour.running() as lua:
        lua(reopen)
        assert round(float(lua("return cutoff_hz()"))) == 300
        assert "300 Hz" in assistant("read_current_sound")
    dark, _ = ardour.export()
    assert np.abs(dark).max() > 0.01
    assert centroid_hz(dark, rate_hz) < centroid_hz(bright, rate_hz) / 2
