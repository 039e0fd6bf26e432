"""What the tests in real hosts share. They need $MOONDUST_BIN, and $MOONDUST_BUNDLES from `cargo xtask bundle`."""

import asyncio
import os
from pathlib import Path

import numpy as np
import pytest
from mcp import Client, StdioServerParameters


@pytest.fixture
def vst3():
    return Path(os.environ["MOONDUST_BUNDLES"]).resolve() / "Moondust.vst3"


@pytest.fixture
def assistant(tmp_path, monkeypatch):
    """Calls a tool in a `moondust mcp` process of its own, which shares only a home folder with the test."""
    environment = {
        "MOONDUST_HOME": str(tmp_path / "moondust"),
        "MOONDUST_AUDIO": "none",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    server = StdioServerParameters(command=os.environ["MOONDUST_BIN"], args=["mcp"], env=environment)

    async def call(tool, arguments):
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    def call_tool(tool, **arguments):
        result = asyncio.run(call(tool, arguments))
        text = "\n".join(block.text for block in result.content)
        assert not result.is_error, text
        return text

    return call_tool


@pytest.fixture
def centroid_hz():
    def measure(samples, rate_hz):
        magnitudes = np.abs(np.fft.rfft(samples * np.hanning(len(samples))))
        return np.average(np.fft.rfftfreq(len(samples), 1 / rate_hz), weights=magnitudes)

    return measure


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CI=true a skipped test fails, as it has checked nothing."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"under CI=true no test may be skipped: {report.longrepr[-1]}"
    return report
