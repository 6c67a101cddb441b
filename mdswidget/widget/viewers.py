"""Who is watching a run, and how many frames they can take."""

import threading
import time

from mdswidget._util.hosts import Host, current_host

_FRAMES_IN_FLIGHT = 3
_BYTES_IN_FLIGHT = 6_000_000
# A busy kernel hears no acknowledgements, and a closed page sends none: frames go on, slowly.
_HEARTBEAT_SECONDS = 1.0
# How long a new run holds its first frame for a view to appear, and how long once it is displayed.
_ARRIVAL_SECONDS = {Host.NOTEBOOK: 2.0, Host.APP: 600.0, Host.MARIMO: 600.0}
_LOADING_SECONDS = 15.0


class Viewers:
    def __init__(self) -> None:
        patience = _ARRIVAL_SECONDS.get(current_host(), 0.0)
        self.possible = patience > 0
        self.views: set[str] = set()
        self.all_left = threading.Event()  # It calls off the answers that they were waiting for.
        self._expected_until = time.monotonic() + patience
        self._sent = self._acknowledged = 0
        self._frame_bytes = 0
        self._sent_at = 0.0

    @property
    def awaited(self) -> bool:
        return not self.views and time.monotonic() < self._expected_until

    @property
    def ready(self) -> bool:
        """Whether another frame may be sent."""
        if time.monotonic() > self._sent_at + _HEARTBEAT_SECONDS:
            return True
        in_flight = self._sent - self._acknowledged
        room = in_flight < _FRAMES_IN_FLIGHT and in_flight * self._frame_bytes < _BYTES_IN_FLIGHT
        return room and bool(self.views)

    def sending(self, size: int) -> int:
        """Note a frame of this many bytes, and give it its serial number."""
        self._sent += 1
        self._frame_bytes, self._sent_at = size, time.monotonic()
        return self._sent

    def acknowledge(self, serial: int) -> None:
        self._acknowledged = max(self._acknowledged, min(serial, self._sent))

    def expect(self) -> None:
        """A view is on its way, perhaps to a page that is slow to load it."""
        if self.awaited:
            self._expected_until = time.monotonic() + _LOADING_SECONDS

    def leave(self, *views: str) -> None:
        self.views.difference_update(views)
        if not self.views:
            self.all_left.set()
            self.all_left = threading.Event()

    def arrive(self, view: str) -> None:
        self.views.add(view)
        self._acknowledged, self._expected_until = self._sent, 0.0
