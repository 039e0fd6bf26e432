"""The official Python MCP client against the real server, in both protocol eras. It needs $MOONDUST_BIN."""

import asyncio
import base64
import os
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

pytestmark = [
    pytest.mark.parametrize("mode", ["auto", "legacy"]),
    pytest.mark.skipif(sys.platform != "linux", reason="needs ALSA's null device"),
]

SONG = """
tempo = 120
[tracks.bass]
preset = "Crater Bass"
[sections.verse]
bars = 1
bass = "A1 A1 C2 E2 |"
"""


@asynccontextmanager
async def connect(home, mode):
    """A server whose only sound card is a made-up one that discards what it is given."""
    alsa = home / "alsa.conf"
    alsa.write_text('pcm.default { type null hint { show on description "Null" } }\n')
    environment = {
        "MOONDUST_HOME": str(home),
        "ALSA_CONFIG_PATH": str(alsa),
        "JACK_DEFAULT_SERVER": "moondust-test-absent",
        "JACK_NO_START_SERVER": "1",
    }
    server = StdioServerParameters(command=os.environ["MOONDUST_BIN"], args=["mcp"], env=environment)
    async with Client(server, mode=mode, read_timeout_seconds=120) as client:
        yield client


def text_of(result):
    return "\n".join(block.text for block in result.content if block.type == "text")


def calls(home):
    """Each tool with its arguments and something that its reply must say, in an order that makes sense."""
    wav, midi = str(home / "heard.wav"), str(home / "loop.mid")
    mine, loop = {"preset": "Mine"}, {"song": "Loop"}
    saw = {"osc1Waveform": "Saw", "filterCutoff": "6 kHz"}
    return [
        ("get_status", {}, "built-in synth"),
        ("list_parameters", {"query": "cutoff"}, "20 Hz to 20 kHz"),
        ("create_preset", {"name": "Mine", "changes": saw}, "Triangle -> Saw"),
        ("list_presets", {}, "Mine"),
        ("read_preset", mine, "filterCutoff: 6 kHz"),
        ("adjust_preset", mine | {"changes": {"subOscOn": "on"}}, "off -> on"),
        ("preset_history", mine, "original"),
        ("undo_preset", mine, "on -> off"),
        ("compare_presets", {"first": "Init", "second": "Mine"}, "2 settings"),
        ("load_preset", mine, "Loaded"),
        ("adjust_current_sound", {"changes": {"filterCutoff": "*0.5"}}, "-> 3 kHz"),
        ("undo_current_sound", {}, "-> 6 kHz"),
        ("redo_current_sound", {}, "-> 3 kHz"),
        ("read_current_sound", {}, "filterCutoff: 3 kHz"),
        ("shape_sound", {"words": ["darker"]}, "centroid"),
        ("vary_sound", {"count": 2}, "candidates"),
        ("morph_sound", {"to": "Init", "amount": 0.1}, "Init"),
        ("listen", {"wav_file": wav}, "LUFS"),
        ("save_current_sound", {"name": "Darker"}, "Saved"),
        ("find_presets", {"query": "dark bass"}, "Bass"),
        ("match_sound", {"audio_file": wav, "seconds": 2, "confirm": True}, "dB"),
        ("rename_preset", mine | {"new_name": "Old"}, "Renamed"),
        ("delete_preset", {"preset": "Old"}, "trash"),
        ("write_song", loop | {"text": SONG}, "Loop"),
        ("list_songs", {}, "Loop"),
        ("edit_song", loop | {"old": "120", "new": "90"}, "90"),
        ("undo_song", loop, "Loop"),
        ("read_song", loop, "tempo = 120"),
        ("render_song", loop, "LUFS"),
        ("export_song", loop | {"file": midi}, "loop.mid"),
        ("import_song", {"file": midi, "song": "Back"}, "Back"),
        ("play_song", loop, "bass"),
        ("play_song", {"action": "stop"}, "Loop"),
        ("delete_song", loop, "trash"),
        ("play_notes", {"notes": "C4 E4"}, "2 notes"),
    ]


def test_every_listed_tool_runs(tmp_path, mode):
    async def run():
        async with connect(tmp_path, mode) as client:
            listed = {tool.name for tool in (await client.list_tools()).tools}
            results = [
                (tool, expected, await client.call_tool(tool, arguments))
                for tool, arguments, expected in calls(tmp_path)
            ]
            return listed, results

    listed, results = asyncio.run(run())
    for tool, expected, result in results:
        assert not result.is_error, f"{tool}: {text_of(result)}"
        assert expected in text_of(result), tool
    assert {tool for tool, _, _ in results} == listed, "add new tools to calls()"


def test_pictures_progress_resources_and_prompts_arrive(tmp_path, mode):
    wav = str(tmp_path / "note.wav")
    subprocess.run(
        [os.environ["MOONDUST_BIN"], "render", "Comet Lead", "--out", wav],
        env={"MOONDUST_HOME": str(tmp_path)},
        check=True,
    )
    progress = []

    async def note_progress(done, total, _message):
        progress.append(done / total)

    async def run():
        async with connect(tmp_path, mode) as client:
            assert "Signal flow" in client.instructions
            match = {"audio_file": wav, "seconds": 3, "preview": True, "picture": True}
            result = await client.call_tool("match_sound", match, progress_callback=note_progress)
            (picture,) = (block for block in result.content if block.type == "image")
            assert base64.b64decode(picture.data).startswith(b"\x89PNG")

            for resource in (await client.list_resources()).resources:
                assert (await client.read_resource(resource.uri)).contents[0].text
            for prompt in (await client.list_prompts()).prompts:
                arguments = {each.name: "xyzzy" for each in prompt.arguments or []}
                (message,) = (await client.get_prompt(prompt.name, arguments)).messages
                assert ("xyzzy" in message.content.text) == bool(arguments)

    asyncio.run(run())
    assert progress and progress == sorted(set(progress)) and progress[-1] <= 1
