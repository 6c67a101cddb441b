"""A progress bar that appears only once the work has proved long."""

import time
from types import TracebackType
from typing import Any

_PATIENCE_SECONDS = 1.0


class Progress:
    def __init__(self, unit: str, *, wanted: bool = True) -> None:
        self._unit, self._wanted = unit, wanted
        self._start = time.monotonic()
        self._bar: Any = None

    def update(self, done: int, total: int) -> None:
        if self._bar is None:
            if (
                not self._wanted
                or done == total
                or time.monotonic() < self._start + _PATIENCE_SECONDS
            ):
                return
            from tqdm.auto import tqdm

            self._bar = tqdm(
                desc="Mapping",
                total=total,
                initial=done,
                unit=self._unit,
                leave=False,
                disable=None,
            )
        self._bar.total = total
        self._bar.update(done - self._bar.n)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._bar is not None:
            self._bar.close()
