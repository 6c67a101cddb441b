import numpy as np
import pytest

COUNT = np.arange(20)
REPEATS = COUNT // 2 * 7 + 100
CODES = [f"N{number}A" for number in REPEATS]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("name", [f"row {chr(97 + number)}" for number in COUNT]),
        ("x", COUNT),
        ("x", COUNT + 1.0),
        ("x", COUNT.astype(str)),
        ("Individual ID", CODES),
        ("subject", CODES),
        *(
            (name, REPEATS)
            for name in ("id", "PassengerId", "userid", "subject", "Sample Number", "Unnamed: 0")
        ),
    ],
)
def test_identifiers_are_left_out_until_asked_for(read, name, cells):
    column = read(cells, name)
    assert (column.kind, column.missing) == ("ignore", 0)
    assert not np.isnan(column.view().values).any()
    assert read(cells, name, **column.remedies[0].options).kind != "ignore"
    assert read(cells[:9], name).kind != "ignore"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", COUNT + 1990),
        ("age", COUNT),
        ("time_s", COUNT + 1),
        ("id", COUNT / 3),
        ("patient", COUNT % 2),
        ("subject", ["Maths", "History"] * 10),
        ("x", [f"2024-01-{day + 1:02}" for day in COUNT]),
        *((name, REPEATS) for name in ("acid", "valid", "number of samples", "num_ids", "híd")),
    ],
)
def test_measurements_are_no_identifiers(read, name, cells):
    assert read(cells, name).kind != "ignore"


@pytest.mark.parametrize(
    ("name", "cells", "offers"),
    [
        ("x", [*REPEATS, -9999], [{"missing": {"x": [-9999]}}]),
        ("x", [*REPEATS, 1e6], [{"kinds": {"x": "log"}}, {"kinds": {"x": "rank"}}]),
        ("zip", REPEATS, [{"kinds": {"zip": "nominal"}}]),
        ("x", COUNT % 4 + 1, [{"kinds": {"x": "nominal"}}]),
        ("x", ["007", "120", "310"], [{"kinds": {"x": "nominal"}}]),
        ("x", REPEATS, []),
        ("x", (COUNT == 3) * 1, []),
    ],
)
def test_a_note_offers_what_would_help(read, name, cells, offers):
    column = read(cells, name)
    assert [remedy.options for remedy in column.remedies] == offers
    assert bool(column.note) == bool(offers)
    for options in offers:
        assert not read(cells, name, **options).remedies
