"""A progress bar that appears only once the work has proved long."""

import secrets
import threading
from typing import Any

from tqdm import tqdm

from mdswidget._util.hosts import Host, current_host, running_shell

_PATIENCE_SECONDS = 1.0


class Progress(tqdm):  # type: ignore[type-arg]
    """In plain text, which a saved notebook can show with no kernel."""

    monitor_interval = 0  # No thread of tqdm's own
    _lock = threading.RLock()  # Its own lock spans processes, and needs a semaphore.

    def __init__(self, unit: str, *, wanted: bool = True) -> None:
        self._in_notebook, self._display_id = current_host() is Host.NOTEBOOK, ""
        # None leaves the bar out unless a terminal shows it, and a notebook's output is none.
        hidden = True if not wanted else False if self._in_notebook else None
        pace: dict[str, Any] = {"delay": _PATIENCE_SECONDS, "mininterval": _PATIENCE_SECONDS / 10}
        super().__init__(desc="Mapping", unit=unit, leave=False, disable=hidden, **pace)

    def show(self, done: int, total: int) -> None:
        self.total = total
        self.update(done - self.n)

    def display(self, msg: str | None = None, pos: int | None = None) -> Any:
        """A notebook gets an output that can be emptied. Wiped text would leave a blank strip."""
        if not self._in_notebook:
            return super().display(msg, pos)
        line, is_shown = str(self) if msg is None else msg, bool(self._display_id)
        if line or is_shown:
            self._display_id = self._display_id or secrets.token_hex(8)
            running_shell().display_pub.publish(
                {"text/plain": line} if line else {},
                transient={"display_id": self._display_id},
                update=is_shown,
            )
        return False  # Or tqdm would write a carriage return to stderr.
