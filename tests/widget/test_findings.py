"""The widget's segments, overlays and tests of groups are those of its result."""

import numpy as np
import pandas as pd
import pytest

import mdswidget as mw
from mdswidget.charts.colours import GROUPS
from tests.widget.viewer import floats


@pytest.fixture
def finished(viewed):
    def make(table, **options):
        widget, viewer = viewed(table, **options)
        widget.step(99)
        viewer.at_rest()
        return widget, viewer

    return make


def test_each_name_points_at_rows_of_its_segment(finished, penguins):
    widget, viewer = finished(penguins, label="species")
    segments, points = widget.result.segments(), floats(widget._frame["xy"])
    assert viewer.ask("headline") == widget.result.headline()
    captions = viewer.ask("captions", key=0, anyway=False)["names"]
    assert sorted(caption["text"] for caption in captions) == sorted(segments.unique())
    for caption in captions:
        own = points[segments == caption["text"]]
        assert all((own == anchor).all(axis=1).any() for anchor in floats(caption["anchors"]))


def test_a_cloud_is_named_only_on_request(finished):
    widget, viewer = finished(np.random.default_rng(0).normal(size=(200, 4)))
    assert viewer.ask("captions", key=None, anyway=False) is None
    widget.segments = 3
    assert len(viewer.ask("captions", key=None, anyway=False)["names"]) == 3
    assert viewer.ask("segments")["names"] == widget.result.segments(3).cat.categories.tolist()
    with pytest.raises(ValueError, match="segments is a whole number from 1 to"):
        widget.segments = 0


def test_segments_become_groups_and_the_users_own_stay(finished, penguins):
    widget, viewer = finished(penguins, label="species")
    widget.selected = [7]
    widget.name_selection("mine")
    viewer.command("adopt")
    assert widget.groups.to_dict() == widget.result.segments().to_dict() | {7: "mine"}
    viewer.command("rename", name=widget.groups[0], to="renamed")
    captions = viewer.ask("captions", key="(groups)", anyway=False)["names"]
    assert {"mine", "renamed"} < {caption["text"] for caption in captions}


def test_segments_that_became_groups_are_still_bound_to_differ(finished, penguins):
    widget, viewer = finished(penguins, label="species", segments=3)
    assert viewer.ask("headline").startswith("Cut into 3 segments, as you asked. The table itself")
    widget.groups = widget.result.segments()
    assert viewer.ask("separation", key=GROUPS)["circular"]


def test_the_test_of_groups_and_the_unusual_rows_are_the_results(finished):
    cars = mw.datasets.load("cars")
    widget, viewer = finished(cars, label="Origin")
    found = viewer.ask("separation", key=cars.columns.get_loc("Origin"))
    wanted = widget.result.separation("Origin")
    assert [found[n] for n in ("r2", "f", "p")] == pytest.approx(wanted[["r2", "f", "p"]].tolist())
    assert not found["circular"]
    assert viewer.ask("separation", key=cars.columns.get_loc("Horsepower")) is None
    rows, names, scores = zip(*viewer.ask("outliers"), strict=True)
    assert dict(zip(rows, scores, strict=True)) == widget.result.outliers().nlargest(5).to_dict()
    assert names[0].startswith(cars["Name"][rows[0]])
    assert (
        viewer.ask("unusual", row=rows[0])["cells"][0][0] == widget.result.unusual(rows[0]).index[0]
    )


def test_a_page_has_no_arrow_or_name_from_a_column_that_it_does_not_hold(finished):
    size = np.linspace(0, 1, 80) ** 2
    table = pd.DataFrame({"email": [f"p{n}@x.org" for n in range(80)], "a": size, "b": size**0.5})
    widget, viewer = finished(
        table.assign(salary=size * 9), kinds={"salary": "ignore"}, arrows=True
    )
    viewer.command("view", view={"otherArrows": True})
    assert any("salary" in arrow["text"] for arrow in viewer.ask("arrows", others=True))
    page = bytes(viewer.ask("html"))
    assert (b"salary" in page, b"@x.org" in page, widget.arrows) == (False, False, True)
