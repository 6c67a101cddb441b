"""A figure's keywords and overlays, judged by what Vega really draws."""

import base64
import inspect
import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from PIL import Image

import mdswidget as mw
from mdswidget.charts.static import MOST_POINTS
from tests.engine.awkward import TEXTS
from tests.engine.pages import columns_of, state_of

EVERYTHING = {"segments": True, "arrows": True, "outlines": "island", "names": True}
QUESTION = "How satisfied were you, all things considered, with the help that you got from "


def svg_of(chart):
    return ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict(validate=False)))


def groups_of(svg, *classes):
    return [g for g in svg.iterfind(".//{*}g") if set(classes) <= set(g.get("class", "").split())]


def nodes(svg, *classes):
    return [node for group in groups_of(svg, *classes) for node in group]


def words(svg, role="role-mark"):
    return [" ".join(node.itertext()).strip() for node in nodes(svg, "mark-text", role)]


def places(svg, kind):
    pairs = [re.findall(r"[\d.]+", node.get("transform")) for node in nodes(svg, kind, "role-mark")]
    return np.array(pairs, float) @ [1, 1j]


def fills(svg):
    return [node.get("fill") for node in nodes(svg, "mark-symbol", "role-mark")]


def assert_apart_and_inside(svg, width, height):
    """Draws the texts alone, half clear and with fat strokes, and looks for doubled ink."""
    texts, edge = nodes(svg, "mark-text", "role-mark"), 60
    size = {"width": str(width + 2 * edge), "height": str(height + 2 * edge)}
    page = ElementTree.Element("{http://www.w3.org/2000/svg}svg", size)
    for text in texts:
        holder = {"transform": f"translate({edge},{edge})", "opacity": "0.5", "stroke": "black"}
        ElementTree.SubElement(page, "{http://www.w3.org/2000/svg}g", holder).append(text)
    png = vl_convert.svg_to_png(ElementTree.tostring(page, encoding="unicode"), scale=2)
    ink = np.array(Image.open(io.BytesIO(png)).convert("RGBA"))[..., 3]
    assert 100 < ink.max() < 135
    ink[2 * edge : -2 * edge, 2 * edge : -2 * edge] = 0
    assert not ink.any()


@pytest.mark.parametrize(("width", "height"), [(420, 420), (900, 250), (130, 400), (90, 90)])
def test_texts_never_overlap_or_leave_the_plot(penguin_map, width, height):
    chart = penguin_map.chart(width=width, height=height, **EVERYTHING)
    assert_apart_and_inside(svg_of(chart), width, height)


def test_texts_stay_apart_in_a_chart_that_is_resized_afterwards(penguin_map):
    chart = penguin_map.chart(width=700, height=300, **EVERYTHING)
    svg = svg_of(chart.properties(width=250, height=400))
    assert_apart_and_inside(svg, 250, 400)
    dots, spans = places(svg, "mark-symbol"), np.ptp(penguin_map.coords.to_numpy(), axis=0)
    assert np.ptp(dots.real) / spans[0] == pytest.approx(np.ptp(dots.imag) / spans[1], rel=1e-4)


def test_the_check_sees_overlapping_texts(penguin_map):
    svg = svg_of(penguin_map.chart())
    first, second = nodes(svg, "mark-text", "role-mark")[:2]
    second.set("transform", first.get("transform"))
    with pytest.raises(AssertionError):
        assert_apart_and_inside(svg, 420, 420)


def test_clear_segments_are_named_by_default_and_noise_is_not(penguin_map):
    assert set(words(svg_of(penguin_map.chart()))) == set(penguin_map.segments())
    assert set(words(svg_of(penguin_map.chart(segments=3)))) == set(penguin_map.segments(3))
    noise = mw.embed(np.random.default_rng(0).normal(size=(100, 4)))
    for chart in penguin_map.chart(segments=False), noise.chart():
        assert isinstance(chart, alt.Chart)


def test_names_that_would_bury_the_map_are_written_only_when_asked_for(penguin_map):
    small = {"width": 220, "height": 220}
    assert words(svg_of(penguin_map.chart(**small))) == []
    assert set(words(svg_of(penguin_map.chart(segments=True, **small)))) == set(
        penguin_map.segments()
    )
    few = mw.embed(mw.datasets.load("cars"))
    assert set(words(svg_of(few.chart(**small)))) == set(few.segments())


@pytest.mark.parametrize("segments", [None, True, False])
def test_a_page_knows_whether_names_were_asked_for(penguin_map, tmp_path, segments):
    penguin_map.save(tmp_path / "map.html", segments=segments)
    html = (tmp_path / "map.html").read_text(encoding="utf-8")
    assert state_of(html)["_view"]["segments"] is segments


def test_what_has_no_room_is_counted(penguin_map):
    svg = svg_of(penguin_map.chart(names=True, segments=False, title=""))
    assert 0 < len(words(svg)) < 344
    assert words(svg, "role-title-subtitle") == [f"room for {len(words(svg))} of 344 names"]


def test_every_city_is_named_beside_its_point():
    cities = mw.datasets.load("cities")
    svg = svg_of(mw.embed(cities).chart(names=True))
    assert words(svg) == list(cities.index)
    assert np.abs(places(svg, "mark-text") - places(svg, "mark-symbol")).max() < 40


def test_a_series_goes_by_its_index(penguins, penguin_map):
    islands = penguins["island"].sample(frac=1, random_state=0)
    given = penguin_map.chart(islands, islands, segments=islands, outlines=islands)
    named = penguin_map.chart("island", "island", segments="island", outlines=True)
    assert ElementTree.tostring(svg_of(given)) == ElementTree.tostring(svg_of(named))
    with pytest.raises(ValueError, match="color is matched to the rows by its index"):
        penguin_map.chart(islands[:-1])


def test_the_colours_of_segments_follow_their_number(penguin_map):
    for k in 3, None:
        chart = penguin_map.chart("(segments)", segments=k or False)
        pairs = set(zip(fills(svg_of(chart)), penguin_map.segments(k), strict=True))
        assert len(pairs) == len(dict(pairs)) == penguin_map.segments(k).nunique()
        assert [row["segments"] for row in chart.data["details"]] == list(penguin_map.segments(k))


def test_outlines_are_named_unless_the_legend_does_it(penguin_map):
    coloured = svg_of(penguin_map.chart("island", segments=False, outlines=True))
    assert {line.get("stroke") for line in nodes(coloured, "mark-line")} == set(fills(coloured))
    assert not words(coloured)
    other = svg_of(penguin_map.chart("sex", segments=False, outlines="island"))
    assert set(words(other)) == {"Biscoe", "Dream", "Torgersen"}


def test_arrows_point_where_directions_says(penguin_map):
    fit = penguin_map.directions("body_mass_g").iloc[0]
    svg = svg_of(penguin_map.chart(segments=False, arrows=["body_mass_g"], width=600, height=300))
    assert words(svg) == [f"body_mass_g (r²\u00a0{fit['r2']:.2f})"]
    x, y, x2, y2 = map(float, re.findall(r"[\d.]+", nodes(svg, "mark-line")[0].get("d")))
    step = complex(x2 - x, y - y2)
    assert step / abs(step) == pytest.approx(complex(fit["x"], fit["y"]), abs=1e-3)


def test_left_out_columns_show_only_when_named(penguins):
    table = penguins.assign(SECRET=penguins["body_mass_g"] * 7, id=[f"P{n}x" for n in range(344)])
    result = mw.embed(table, kinds={"SECRET": "ignore"})
    everything = result.chart(**EVERYTHING).to_json()
    assert "SECRET" not in everything
    assert "P17x" not in everything
    chart = result.chart(arrows=["SECRET"])
    assert any(text.startswith("SECRET (r²") for text in words(svg_of(chart)))
    assert "SECRET" not in chart.data["details"][0]
    for chart in result.chart(columns="id"), result.chart(names="id"):
        assert chart.data["details"][17]["title"] == "P17x"


def test_users_text_stays_whole_and_is_text():
    names = [*TEXTS, "nul\x00", "W" * 55, *(QUESTION + who for who in ("nurses", "doctors"))]
    table = pd.DataFrame(np.random.default_rng(0).random((len(names), 2)))
    result, labels = mw.embed(table), pd.Series(names)
    svg = svg_of(result.chart(segments=labels, title="constructor", width=800, height=800))
    assert {"".join(text.split()) for text in words(svg)} == {
        "".join(name.replace("\x00", "").split()) for name in names
    }
    assert words(svg, "role-title-text") == ["constructor"]
    assert_apart_and_inside(svg, 800, 800)
    legend = words(svg_of(result.chart(pd.Series((names[-2:] * 15)[:29]))), "role-legend-label")
    assert sorted(label.split("…")[-1] for label in legend) == ["doctors", "nurses"]


def test_long_column_names_stay_apart_in_tooltips():
    table = pd.DataFrame({QUESTION * 3 + who: [1.0, 2.0, 4.0] for who in ("nurses", "doctors")})
    keys = list(mw.embed(table).chart().data["details"][0])
    assert [key.split("…")[-1] for key in keys] == ["row", "nurses", "doctors"]


def test_a_chart_with_overlays_joins_and_encodes_like_any_other(penguin_map):
    chart = penguin_map.chart(arrows=True, width=280, height=280)
    red = chart.properties(title="A").encode(fill=alt.value("red"), stroke=alt.value("red"))
    crosses = alt.Chart(penguin_map.coords[:5]).mark_point(fill="black").encode(x="x", y="y")
    joined = (red + crosses) | chart
    joined.to_dict()
    svg = svg_of(joined)
    assert fills(svg)[:349] == ["red"] * 344 + ["black"] * 5
    assert len(set(fills(svg)[349:])) == 3
    assert words(svg) == 2 * words(svg_of(chart))


def test_overlays_lie_on_a_binned_map():
    table = mw.datasets.make_mixed(MOST_POINTS + 1)
    result = mw.embed(table, label="group", method="fastmap")
    svg = svg_of(result.chart(segments="group", arrows=True, outlines=True))
    assert set(table["group"]) < set(words(svg))
    assert len({line.get("stroke") for line in nodes(svg, "mark-line")}) > table["group"].nunique()
    assert_apart_and_inside(svg, 420, 420)
    with pytest.raises(ValueError, match="chart with names"):
        result.chart(names=True)


@pytest.mark.parametrize("scale", [0, 1e-300, 1e300])
def test_degenerate_maps_get_a_figure(scale):
    result = mw.embed(pd.DataFrame({"a": [1.0, 2.0], "b": ["x", "y"]}))
    result = replace(result, points=result.points * scale)
    for groups in ["p", "q"], [None, None]:
        chart = result.chart(names=True, segments=groups, outlines=groups, arrows=["a", "b"])
        svg = svg_of(chart)
        assert b"NaN" not in ElementTree.tostring(svg)
        assert set(groups) - {None} <= set(words(svg))
    assert not words(svg_of(result.chart(names=True, segments=["p", "q"], width=1, height=1)))


def test_pictures_have_one_size_on_paper(penguin_map, tmp_path):
    for name, more in ("a.svg", {}), ("a.pdf", {}), ("a.png", {"dpi": 216}):
        penguin_map.save(tmp_path / name, title="Penguins", width=300, height=200, **more)
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    size = np.array([svg.get("width"), svg.get("height")], float)
    assert words(svg, "role-title-text") == ["Penguins"]
    assert b"h300v200" in ElementTree.tostring(svg)
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == pytest.approx(3 * size, abs=1)
        assert picture.info["dpi"] == pytest.approx((216, 216), abs=0.1)
    page = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", (tmp_path / "a.pdf").read_bytes())
    assert list(map(float, page.groups())) == pytest.approx(size, abs=1)


def test_a_chart_hands_its_resolution_to_its_menu(penguin_map):
    assert penguin_map.chart(dpi=288).to_dict()["usermeta"] == {"embedOptions": {"scaleFactor": 4}}


def test_a_page_takes_a_title_names_and_a_series(penguins, penguin_map, tmp_path):
    heavy = (penguins["body_mass_g"] > 4000).rename("heavy")
    penguin_map.save(tmp_path / "a.html", heavy[::-1], names="island", title="</title>&")
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    state = state_of(html)
    assert "<title>&lt;/title&gt;&amp;</title>" in html
    assert state["_data"]["names"] == penguins["island"].tolist()
    colouring = state["_data"]["colourings"][state["_view"]["colour"]]
    assert (colouring["title"], colouring["counts"][1]) == ("heavy", heavy.sum())
    assert columns_of(html) == list(penguins)


@pytest.mark.parametrize(
    ("name", "keywords", "error", "message"),
    [
        ("a.csv", {"arrows": True}, ValueError, "arrows does not apply to .csv"),
        ("a.mds", {"title": "T"}, ValueError, "title does not apply to .mds"),
        ("a.html", {"width": 9}, ValueError, "only to .png, .svg, .pdf"),
        ("a.pdf", {"dpi": 300}, ValueError, "dpi does not apply to .pdf"),
        ("a.png", {"dpi": 0}, ValueError, "dpi is a number from 10"),
        ("a.png", {"dpi": 2400, "width": 5000}, ValueError, "pixel count is limited"),
        ("a.png", {"outline": True}, TypeError, "Did you mean 'outlines'"),
        ("a.svg", {"title": 3}, TypeError, "title is a text"),
        ("a.svg", {"segments": 0}, ValueError, "segments is a whole number from 1"),
        ("a.svg", {"segments": "body_mass_g"}, ValueError, "groups in segments is limited"),
        ("a.svg", {"outlines": "iland"}, ValueError, "Did you mean 'island'"),
        ("a.svg", {"outlines": True, "color": "(error)"}, ValueError, "colours have none"),
        ("a.svg", {"arrows": ["bill"]}, ValueError, "Unknown column"),
    ],
)
def test_bad_keywords_are_explained(penguin_map, tmp_path, name, keywords, error, message):
    with pytest.raises(error, match=message):
        penguin_map.save(tmp_path / name, **keywords)
    assert not list(tmp_path.iterdir())


def test_arrows_need_a_column_that_has_a_direction():
    with pytest.raises(ValueError, match="arrows needs columns"):
        mw.embed(mw.datasets.load("cities")).chart(arrows=True)
    with pytest.raises(ValueError, match="arrows cannot show 'Name'"):
        mw.embed(mw.datasets.load("cars")).chart(arrows="Name")


def test_editors_see_the_keywords():
    for method in mw.Embedding.chart, mw.Embedding.save:
        assert {"title", "dpi", "names", "outlines"} <= set(inspect.signature(method).parameters)


def test_the_display_names_clear_segments(penguins):
    result = mw.embed(penguins.replace("Dream", "<D&>"), label="species")
    source = re.search(r'svg\+xml;base64,([^"]+)', result._repr_html_())[1]
    lines = [node.text for node in ElementTree.fromstring(base64.b64decode(source)) if node.text]
    assert any("<D&>" in name for name in result.segments())
    assert all(name in " ".join(lines) for name in set(result.segments()))
