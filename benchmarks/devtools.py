"""A Chromium tab driven over the bare DevTools protocol.

Playwright listens to the network, which slows large websocket frames several times over.
"""

import itertools
import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import websocket

from tests.browser.lab import BROWSER_FLAGS, find_browser


class Tab:
    """The few methods of a Playwright page that `Notebook` needs, and the mouse."""

    def __init__(self, address: str) -> None:
        self._socket = websocket.create_connection(address, suppress_origin=True)
        self._ids = itertools.count(1)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def call(self, method: str, **parameters: Any) -> Any:
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            pass
        return reply.get("result", {})

    def goto(self, url: str) -> None:
        self.call("Page.navigate", url=url)

    def evaluate(self, script: str, argument: object = None) -> Any:
        if argument is not None:
            script = f"({script})({json.dumps(argument)})"
        reply = self.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply.get("result", {}).get("value")

    def wait_for_function(self, script: str) -> None:
        deadline = time.monotonic() + 40
        while not self.evaluate(f"Boolean({script})"):
            if time.monotonic() > deadline:
                raise TimeoutError(script)
            time.sleep(0.02)

    def mouse(self, kind: str, x: float, y: float) -> None:
        self.call(
            "Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, button="left", clickCount=1
        )


@contextmanager
def open_tab(profile: Path) -> Iterator[Tab]:
    flags = [
        *BROWSER_FLAGS,
        "--headless",
        "--password-store=basic",
        "--window-size=1500,1100",
        "--remote-debugging-port=0",
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [find_browser() or "chromium", *flags, f"--user-data-dir={profile}", "about:blank"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    try:
        port_file = profile / "DevToolsActivePort"
        while process.poll() is None and not (port_file.exists() and port_file.read_text()):
            time.sleep(0.1)
        time.sleep(1)
        with urlopen(f"http://127.0.0.1:{port_file.read_text().split()[0]}/json") as listing:
            page = next(target for target in json.load(listing) if target["type"] == "page")
        yield Tab(page["webSocketDebuggerUrl"])
    finally:
        process.terminate()
        process.wait()
