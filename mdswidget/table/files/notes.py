"""What was skipped or changed in reading a file. It travels with the frame, in `attrs`."""

import json
from collections.abc import Hashable
from dataclasses import asdict, dataclass, field

import pandas as pd

_KEY = "mdswidget"


@dataclass
class FileNotes:
    table: list[str] = field(default_factory=list)
    columns: dict[Hashable, str] = field(default_factory=dict)

    @staticmethod
    def of(frame: pd.DataFrame) -> FileNotes:
        return FileNotes(**json.loads(frame.attrs.get(_KEY, "{}")))

    def attach_to(self, frame: pd.DataFrame) -> pd.DataFrame:
        # As one string: pandas deep-copies attrs each time a column is taken.
        if self.table or self.columns:
            frame.attrs[_KEY] = json.dumps(asdict(self))
        return frame
