"""A stand-in for the browser, which speaks to a widget through its real messages."""

import base64
import itertools
import json
import sys
import threading
import time

import numpy as np


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never came to pass."
        time.sleep(0.002)


def widget_threads():
    """A widget's own threads, and those of the shared background that are at work."""
    frames = sys._current_frames()

    def is_idle(thread):
        return thread.ident in frames and frames[thread.ident].f_code.co_name == "_worker"

    ours = (thread for thread in threading.enumerate() if thread.name.startswith("mdswidget-"))
    return [one.name for one in ours if one.name != "mdswidget-pool" and not is_idle(one)]


def floats(buffer):
    return np.frombuffer(buffer, np.float32).reshape(-1, 2)


class Viewer:
    def __init__(self, widget):
        self.widget, self.acknowledging = widget, True
        self.frames, self._replies, self._ids = [], {}, itertools.count()
        widget._send = self._hear
        widget.observe(self._see, "_frame")
        self.send(type="arrive", view="one")

    def _hear(self, message, buffers=None):
        if message["method"] == "custom":
            self._replies[message["content"]["id"]] = message["content"], buffers

    def _see(self, change):
        if change.new is None:
            return
        self.frames.append(change.new["number"])
        if self.acknowledging:
            self.send(type="received", serial=change.new["serial"])

    def send(self, **message):
        self.widget._handle_custom_msg(message, [])

    def _request(self, **message):
        number = next(self._ids)
        self.send(id=number, **message)
        wait_until(lambda: number in self._replies)
        content, attached = self._replies.pop(number)
        if "error" in content:
            raise RuntimeError(content["error"])

        def resolve(entry):
            return attached[entry["$buffer"]] if "$buffer" in entry else entry

        return json.loads(content["json"], object_hook=resolve)

    def command(self, command, /, at=None, **arguments):
        self._request(type="command", name=command, at=at, arguments=arguments)

    def select(self, mask):
        bits = base64.b64encode(np.packbits(mask, bitorder="little")).decode()
        self.command("select", size=len(mask), origin="page", bits=bits)

    def ask(self, question, /, **arguments):
        return self._request(type="ask", name=question, arguments=arguments)

    def at_rest(self):
        def resting():
            status, frame = self.widget._status, self.widget._frame
            return not widget_threads() and frame and status["target"] == frame["number"]

        wait_until(resting)

    @property
    def coords(self):
        frame = self.widget._frame
        return floats(frame["xy"]) * frame["unit"]
