"""Charts and the notebook display, as Vega really draws them."""

import base64
import io
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import vl_convert
from PIL import Image

import mdswidget as mw
from mdswidget.charts.static import MOST_POINTS
from tests.engine.awkward import TEXTS

ONE_LINE = [words for words in TEXTS if "\n" not in words]


def drawn(chart):
    """A chart's texts, and the attributes of its marks."""
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    texts = [node.text.strip() for node in svg.iterfind(".//{*}text") if node.text]
    groups = [group for group in svg.iterfind(".//{*}g") if "role-mark" in group.get("class", "")]
    return texts, [
        [mark.attrib for mark in group] for group in groups if "brush" not in group.get("class")
    ]


@pytest.mark.parametrize("name", ONE_LINE)
def test_any_name_is_a_title_and_a_label(name):
    table = pd.DataFrame({name: [name, "plain", name], "size": [1.0, 2.0, 7.0]})
    texts, (points,) = drawn(mw.embed(table).chart(name))
    assert texts.count(name) == 2
    assert len({point["transform"] for point in points}) == 3
    assert points[0]["fill"] == points[2]["fill"] != points[1]["fill"]


def test_points_stand_at_their_coordinates_and_incomplete_ones_are_hollow(penguins, penguin_map):
    texts, (points,) = drawn(penguin_map.chart())
    assert {"species", "Adelie", "Gentoo", f"STRESS {penguin_map.stress:.4f}"} <= set(texts)
    pixels = np.array([point["transform"][10:-1].split(",") for point in points], float) * [1, -1]
    pixels, coords = pixels - pixels.mean(axis=0), penguin_map.coords.to_numpy()
    np.testing.assert_allclose(pixels / pixels.std(), coords / coords.std(), atol=1e-4)
    hollow = [point["fill-opacity"] == "0" for point in points]
    assert hollow == penguins.isna().any(axis=1).tolist()


def test_the_tooltip_holds_every_cell_under_its_name():
    table = pd.DataFrame({name: [name, None] for name in ONE_LINE[:15]})
    details = mw.embed(table).chart().data["details"]
    assert {key.strip(): cell for key, cell in details[0].items()} == {"row": "0", **table.iloc[0]}
    assert "__proto__" not in details[0]


@pytest.mark.parametrize(
    ("color", "words"),
    [("body_mass_g", {"2700", "6300", "missing"}), ("(error)", {"error"}), ("year", {"2008"})],
)
def test_scales_of_numbers(penguin_map, color, words):
    assert words <= set(drawn(penguin_map.chart(color))[0])


def test_an_unknown_colour_is_named(penguin_map):
    with pytest.raises(ValueError, match="Did you mean 'island'"):
        penguin_map.chart("iland")


def test_a_large_map_is_binned_and_counts_every_row():
    table = mw.datasets.make_mixed(MOST_POINTS + 1)
    table["constructor"] = table.pop("group").cat.rename_categories(ONE_LINE[7:12])
    chart = mw.embed(table, label="constructor", method="fastmap").chart()
    texts, (cells,) = drawn(chart)
    assert chart.data["rows"].sum() == len(table)
    assert len(cells) == len(chart.data)
    assert set(ONE_LINE[7:12]) <= set(texts)


@pytest.mark.parametrize("rows", [40, MOST_POINTS + 1])
@pytest.mark.parametrize("methods", [["fastmap"], ["fastmap", "hypermap", "agpg"]])
def test_a_comparison_has_a_panel_for_each_method(rows, methods):
    table = mw.datasets.make_mixed(rows).rename(columns={"group": "a.b[0]"})
    chart = mw.compare(table, methods, label="a.b[0]", generations=1).chart()
    texts, panels = drawn(chart)
    assert {*methods, "a.b[0]"} <= set(texts)
    assert len(panels) == len(methods)
    if rows <= MOST_POINTS:
        assert [len(points) for points in panels] == [rows] * len(methods)
        (brush,) = chart.to_dict()["params"]
        assert len(brush["views"]) == len(methods)


def test_the_display_is_a_picture_with_users_text_as_text():
    name = "<script>$x$</script>"
    bundle = mw.embed(pd.DataFrame({name: ["<i>a", "&amp;"]}))._repr_mimebundle_()
    tags, words, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), words.append
    parser.feed(bundle["text/html"])
    assert tags == {"div", "img", "b", "br", "span"}
    assert all(written in "".join(words) for written in (name, "<i>a", "&amp;"))
    picture = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    assert {(0, 114, 178), (230, 159, 0)} <= {
        tuple(
            min((0, 114, 159, 178, 230), key=lambda known: abs(known - part)) for part in rgba[:3]
        )
        for _, rgba in picture.convert("RGBA").getcolors()
    }
