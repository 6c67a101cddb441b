"""What Python and the front end tell each other. js/protocol.py turns it into TypeScript.

Columns go by position, never by name. Bytes hold float32 x, y for each point unless a comment says
otherwise, uint32 for positions of rows, and one bit a row for a set of rows.
"""

from collections.abc import Callable
from typing import Any, Literal, NotRequired, TypedDict

# A column's position, a colouring that is no column, or none.
type Key = int | str | None
# Cells that read so are numbers to the search.
NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"


class Handlers(dict[str, Callable[..., object]]):
    """What the browser may call, by name. Each signature gives the type of its message."""

    def add[Handler: Callable[..., Any]](self, handler: Handler) -> Handler:
        self[handler.__name__] = handler
        return handler


COMMANDS, QUESTIONS = Handlers(), Handlers()


class Presence(TypedDict):
    type: Literal["arrive", "leave"]
    view: str


class Receipt(TypedDict):
    type: Literal["received"]
    serial: int


class Request(TypedDict):
    type: Literal["command", "ask"]
    id: int
    name: str
    arguments: dict[str, object]
    at: NotRequired[int | None]  # The generation on the browser's screen, while it plays


class Load(TypedDict):
    type: Literal["load"]  # The page lacks the bundle.


type Message = Presence | Receipt | Request | Load


class Bundle(TypedDict):
    code: str


class Connection(TypedDict):
    """The part of the model that the loader reads."""

    _id: str
    _bundle: str  # Its fingerprint
    # marimo runs dependent cells only when the browser writes state, so there it counts commands.
    _obeyed: int | None


class Reply(TypedDict):
    id: int
    json: NotRequired[str]
    error: NotRequired[str]


class Reading(TypedDict):
    share: float | None  # Unknown if the metric is a function
    missing: int
    note: str
    remedies: list[str]
    levels: list[str]
    missingValues: list[str]  # Those that the user has marked


class ColumnInfo(TypedDict):
    name: str
    kind: str
    label: bool
    weight: float
    reading: NotRequired[Reading]  # It quotes cells, so a page has none.


class TableInfo(TypedDict):
    rows: int
    columns: list[ColumnInfo]
    summary: list[str]
    notes: NotRequired[list[str]]  # As `reading`
    given: bool  # Whether the distances were given, so that no column is part of them
    numbered: bool  # Whether the index merely counts the rows
    incomplete: bytes


class ColouringData(TypedDict):
    title: str
    codes: bytes  # One byte a row
    colours: list[str]
    labels: list[str]
    counts: list[int]
    ramp: int  # How many of the first codes are steps of a scale


class AxisScale(TypedDict):
    low: float
    halfSpan: float
    date: bool
    unit: str  # Written after each number, or after a time of day


class AxisData(TypedDict):
    values: bytes  # float32, from 0 at the scale's low end to 1 at its high end
    scale: AxisScale | None
    marks: list[tuple[float, str]]


class RowTexts(TypedDict):
    index: list[str]
    cells: list[list[str | None]]  # By column, then by row. None is missing.


class Caption(TypedDict):
    code: int
    text: str
    colour: str
    anchors: bytes  # Where the group's rows lie, the best place first


class Captions(TypedDict):
    codes: bytes  # One byte a row
    names: list[Caption]


class Arrow(TypedDict):
    text: str
    ends: bytes  # The tail and the head, or only the centre of a label


class Outline(TypedDict):
    colour: str
    loop: bytes


class Overlays(TypedDict):
    """What a page can draw over its map, having no kernel to ask."""

    headline: str
    captions: Captions
    arrows: list[Arrow]
    outlines: list[Outline]


class Data(TypedDict):
    """All of a small table, and of a large one only what is first on show."""

    naming: Key  # A column, "index", "given" or None
    colourings: dict[str, ColouringData]
    axes: dict[str, AxisData]
    groups: list[tuple[str, int]]  # Each one's name, and how many of its rows are on the map
    rows: RowTexts | None
    names: list[str] | None
    segmentCount: int | None  # If the user chose it
    overlays: NotRequired[Overlays]


class MapData(TypedDict):
    xy: bytes  # In `unit`s
    unit: float
    stress: float
    estimate: bool
    shapedBy: str | None  # The label that was used to make the map
    stress1: NotRequired[float]  # Of an ordinal map
    kept: NotRequired[float]  # The share of neighbours kept, where there is no kernel to ask


class Frame(MapData):
    serial: int
    number: int
    phase: str
    curve: bytes  # float32 generation, best, average
    fitness: str  # What the curve is of


class Status(TypedDict):
    playing: bool
    target: int | None
    last: int
    compiling: bool
    leftOut: int
    undo: str  # What each would take back or do again, or nothing
    redo: str


class Field(TypedDict):
    """The control of one option: a slider if it has `stops`, and else a menu."""

    option: str
    title: str
    hint: str
    value: float | str | bool
    stops: list[float]
    choices: list[tuple[str | bool, str]]
    applies: bool


class Controls(TypedDict):
    fields: list[Field]
    seed: str  # It may be too long for a number in JavaScript.
    refine: bool
    focus: float | None  # None where the method has none
    balanced: bool
    weighted: bool
    running: str  # The method that "auto" stands for
    speed: float


class ViewSettings(TypedDict):
    colour: Key
    linked: Literal["columns", "map"]
    x: int | None
    y: int | None
    # The axes that nobody chose, which bring no column into an exported page.
    xDefault: int | None
    yDefault: int | None
    linkedColour: Key
    rotation: float
    flipped: bool
    segments: bool | None  # Whether their names are written; with None, if they are clear
    arrows: bool
    otherArrows: bool  # Also of the columns that are left out
    outlines: bool


class SelectedRows(TypedDict):
    bits: bytes
    origin: str  # The page that made the selection, which has no need of it


class Notice(TypedDict):
    text: str
    answers: list[str]
    passing: bool  # Whether it can be dismissed


class EarlierRun(TypedDict):
    label: str
    curve: bytes
    fitness: str


class Rival(TypedDict):
    method: str
    error: str
    seconds: float
    map: MapData | None


class State(TypedDict, total=False):
    """The model. Only the kernel writes it. A page and a comparison have some of its parts."""

    _table: TableInfo
    _data: Data
    _frame: Frame | None
    _status: Status
    _controls: Controls
    _earlier: list[EarlierRun]
    _view: ViewSettings
    _selection: SelectedRows
    _notice: Notice | None
    _rivals: list[Rival]
