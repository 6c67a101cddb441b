"""The `.mds` file: a zip of one JSON document and a Parquet file for each array of numbers."""

import io
import json
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
lazy import pyarrow.parquet as pq

from mdswidget._util import limits
from mdswidget.run.record import MapRecord
from mdswidget.storage.checks import require
from mdswidget.storage.content import FORMAT, NewerError, Work, pack, unpack
from mdswidget.storage.tagged import Array, TooLargeError

_DOCUMENT = "map.json"
_PART = "arrays/{:d}.parquet"
# Parsed JSON takes about this many times the memory of its text.
_JSON_GROWTH = 10
# A longer document would be slow to deflate.
_MOST_DEFLATED = 4_000_000
_ROWS_AT_ONCE = 2**18


def archive(record: MapRecord, work: Work | None = None) -> bytes:
    """The bytes of a `.mds` file that holds a map, and any work that belongs with it."""
    content, writer = pack(record, work, keeps_objects=False)
    if writer.changed_something:
        try:
            unpack(content, writer.parts.__getitem__)
        except Exception as error:
            raise ValueError(
                "This map holds objects that a file can keep only as text, and as text they do "
                f"not work: {error} Replace them with plain values, or pickle the map."
            ) from error
    text = json.dumps(content, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    document = text.encode(errors="surrogatepass")
    size = writer.size + _JSON_GROWTH * len(document)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        method = zipfile.ZIP_DEFLATED if len(document) <= _MOST_DEFLATED else zipfile.ZIP_STORED
        zipped.writestr(zipfile.ZipInfo(_DOCUMENT), document, method, compresslevel=3)
        for number, part in enumerate(writer.parts):
            zipped.writestr(zipfile.ZipInfo(_PART.format(number)), _as_parquet(part))
        # A table that repeats itself may pack so well that `read` would refuse it.
        size += buffer.tell()
        if size > _allowance(buffer.tell()):
            zipped.writestr(zipfile.ZipInfo("padding"), bytes(size // limits.UNPACKED_FACTOR))
    return buffer.getvalue()


def _allowance(file_size: int) -> int:
    return max(limits.UNPACKED_BYTES, limits.UNPACKED_FACTOR * file_size)


def _as_parquet(array: Array) -> memoryview:
    sink = pa.BufferOutputStream()
    schema = pa.schema([pa.field("values", pa.from_numpy_dtype(array.dtype), nullable=False)])
    pq.write_table(
        pa.table([array], schema=schema),
        sink,
        compression="snappy",
        use_dictionary=array.itemsize < 8,
        write_statistics=False,
        store_schema=False,
    )
    return memoryview(sink.getvalue()).cast("B")


class _RefusedError(ValueError):
    """The whole reason why a file is not opened."""


class _Members:
    """The files in the zip, read within the memory that a zip of its size is allowed."""

    def __init__(self, zipped: zipfile.ZipFile, file_size: int) -> None:
        self._zipped = zipped
        self._allowed = self._left = _allowance(file_size)

    def spend(self, size: int) -> None:
        self._left -= max(size, 0)
        if self._left < 0:
            raise _RefusedError(
                f"it unpacks to more than {self._allowed:,} bytes, "
                "which is the limit for a file of its size."
            )

    def _bytes(self, name: str, growth: int = 1) -> bytes:
        member = self._zipped.getinfo(name)
        # The other methods unpack without a bound, whatever size is stated.
        known = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        require(known, f"{name} is packed by an unknown method")
        self.spend(member.file_size * growth)
        with self._zipped.open(member) as stream:
            return stream.read(member.file_size)

    def document(self) -> Any:
        listed = _DOCUMENT in self._zipped.namelist()
        content = json.loads(self._bytes(_DOCUMENT, _JSON_GROWTH)) if listed else None
        version = content.get("format") if isinstance(content, dict) else None
        if type(version) is not int or version < 1:
            raise _RefusedError("it is a zip file, but not a map that mdswidget saved.")
        if version > FORMAT:
            raise NewerError(f"it has format {version}, and this version reads up to {FORMAT}")
        return content

    def array(self, number: int) -> Array:
        name = _PART.format(number)
        data, fault = self._bytes(name), f"{name} is not one plain column of numbers"
        # From a schema in the footer, pyarrow would build whatever extension types it names.
        require(b"ARROW:" not in data[-8 - int.from_bytes(data[-8:-4], "little") :], fault)
        stored = pq.ParquetFile(pa.BufferReader(data))
        kinds, about = stored.schema_arrow.types, stored.metadata
        require(len(kinds) == 1, fault)
        require(pa.types.is_integer(kinds[0]) or pa.types.is_floating(kinds[0]), fault)
        self.spend(about.num_rows * kinds[0].byte_width)
        # Snappy cannot make more than some twenty bytes of one, whatever size is stated.
        codecs = {about.row_group(at).column(0).compression for at in range(about.num_row_groups)}
        require(codecs <= {"SNAPPY", "UNCOMPRESSED"}, f"{name} is packed by an unknown method")
        array, start = np.empty(about.num_rows, kinds[0].to_pandas_dtype()), 0
        for batch in stored.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            require(start + len(batch) <= len(array), f"{name} is longer than it says")
            array[start : start + len(batch)] = batch.column(0).to_numpy()
            start += len(batch)
        require(start == len(array), f"{name} is shorter than it says")
        return array


def read(path: str | os.PathLike[str]) -> tuple[MapRecord, Work | None]:
    """The map in a `.mds` file, and the work that was saved with it."""
    location = Path(path).expanduser()
    with location.open("rb") as stream:
        try:
            if not (start := stream.read(2)):
                raise _RefusedError("it is empty.")
            if start != b"PK":
                raise _RefusedError("it is not a .mds file. For a table, use mw.read_table.")
            if not zipfile.is_zipfile(stream):
                raise _RefusedError("it is truncated or damaged: the end of the zip is missing.")
            with zipfile.ZipFile(stream) as zipped:
                members = _Members(zipped, location.stat().st_size)
                return unpack(members.document(), members.array, members.spend)
        except _RefusedError as error:
            reason = str(error)
        except TooLargeError as error:
            reason = f"the map is too large: {error}."
        except NewerError as error:
            reason = f"a newer mdswidget saved it ({error}). Upgrade to open it."
        except MemoryError:
            reason = "it unpacks to more than the memory that is free."
        except Exception as error:  # Each library has errors of its own for bad content.
            lacks = "it lacks " * (type(error) is KeyError and "archive" not in str(error))
            message = f"Cannot open {location.name}: it is damaged: {lacks}{error!s:.300}"
            raise ValueError(f"{message.rstrip('.')}.") from error
    raise ValueError(f"Cannot open {location.name}: {reason}")
