"""Captions and outlines lie where their rows do, and arrows point where their columns grow."""

import numpy as np
import pandas as pd
import pytest

import mdswidget as mw
from mdswidget.charts.overlays import arrows, captions, outlines


def clump(centre, count, spread=1.0, seed=0):
    return centre + np.random.default_rng(seed).normal(0, spread, (count, 2)) @ [1, 1j]


def grouped(*groups):
    codes = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return np.concatenate(groups).astype(complex), codes


def inside(loops, points):
    """By the winding number."""
    rays = [loop - np.asarray(points)[:, None] for loop in loops]
    turns = [np.angle(ray[:, 1:] / ray[:, :-1]).sum(axis=1) for ray in rays]
    return (np.abs(turns) > np.pi).any(axis=0)


@pytest.mark.parametrize("rows", [30, 300, 30_000])
def test_a_group_in_two_clumps_is_named_on_the_larger_and_outlined_twice(rows):
    split = np.append(clump(-12, 2 * rows), clump(12, rows, seed=1))
    points, codes = grouped(split, clump(0, rows, seed=2))
    first, second = captions(points, codes, ["split", "middle"])
    assert (first.code, first.text, first.size) == (0, "split", 3 * rows)
    assert abs(first.anchors[0] + 12) < 1
    assert abs(second.anchors[0]) < 1
    assert np.isin(first.anchors, split).all()
    assert (first.anchors.real > 10).any()
    two, one = outlines(points, codes)
    assert (len(two.loops), len(one.loops)) == (2, 1)
    assert inside(two.loops, split[:: rows // 30]).mean() > 0.88
    assert not inside(two.loops, points[codes == 1][:300]).any()


def test_a_name_avoids_the_part_of_its_group_that_another_covers():
    points, codes = grouped(np.append(clump(0, 120), clump(15, 80)), clump(0, 500, seed=1))
    assert abs(captions(points, codes, "ab")[0].anchors[0] - 15) < 1.5


def test_strays_stay_outside():
    strays = np.array([20, 20.1, 15j, -9 - 9j])
    (outline,) = outlines(*grouped(np.append(clump(0, 200), strays)))
    assert len(outline.loops) == 1
    assert not inside(outline.loops, strays).any()


def test_a_crescent_does_not_enclose_what_lies_in_its_bay():
    crescent = clump(10 * np.exp(1j * np.linspace(0, 4, 400)), 400, 0.4)
    outline, _ = outlines(*grouped(crescent, clump(0, 50)))
    assert inside(outline.loops, crescent).mean() > 0.95
    assert not inside(outline.loops, clump(0, 50)).any()


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
@pytest.mark.parametrize("few", [[3], [3, 4], [3] * 50, np.arange(9) / 2, [3, 3j, 1]])
@pytest.mark.parametrize("others", [[], [-5 - 5j, 5 + 5j]])
def test_degenerate_groups_are_enclosed_at_any_scale(few, others, scale):
    points, codes = grouped(others, few)
    (outline,) = outlines(points * scale, codes - 1)
    assert inside([loop / scale for loop in outline.loops], few).all()
    assert all(loop[0] == loop[-1] for loop in outline.loops)
    (caption,) = captions(points * scale, codes - 1, ["few"])
    assert caption.anchors[0] in points[codes == 1] * scale


def test_a_rare_group_among_many_rows_is_kept_and_an_empty_one_is_not():
    points, codes = grouped(clump(0, 50_000), [], [9 + 9j])
    assert [outline.code for outline in outlines(points, codes)] == [0, 2]
    assert captions(points, codes, "abc")[1].anchors.tolist() == [9 + 9j]
    assert captions(points, codes - 9, []) == outlines(points, codes - 9) == []


@pytest.fixture(scope="module")
def planted():
    """A map, and a table of columns that it reflects to known degrees."""
    draw = np.random.default_rng(0)
    points = clump(5 + 5j, 2000)
    x, y = points.real - 5, points.imag - 5
    table = pd.DataFrame(
        {
            "east": x,
            "south": draw.normal(size=2000) - y,
            "noise": draw.normal(size=2000),
            "side": np.where(y > 0, "top", "bottom"),
            "coin": draw.choice(["heads", "tails"], 2000),
            **{f"faint {k}": x + draw.normal(0, 1.2 + k / 10, 2000) for k in range(8)},
        }
    )
    return mw.embed(table, method="fastmap").problem, points


def test_arrows_leave_the_centroid_and_go_with_the_root_of_the_fit(planted):
    problem, points = planted
    found = {arrow.name: arrow for arrow in arrows(problem, points, range(5))}
    assert set(found) == {"east", "south", "side: top", "side: bottom"}
    east, south, top = found["east"], found["south"], found["side: top"]
    assert east.text.split() == ["east", "(r²", "1.00)"]
    assert east.tail == south.tail == pytest.approx(points.mean())
    assert np.angle(east.head - east.tail) == pytest.approx(0, abs=1e-9)
    turn = (south.head - south.tail) / (east.head - east.tail)
    assert turn == pytest.approx(-1j * 0.5**0.5, abs=0.05)
    assert top.tail is None
    assert top.head == pytest.approx(points[points.imag > 5].mean())


def test_only_the_best_few_arrows_show_unless_they_are_chosen(planted):
    best = [arrow.name for arrow in arrows(*planted, range(13))]
    assert (len(best), best[0]) == (8, "east")
    assert "faint 7" not in best
    assert len(arrows(*planted, range(13), chosen=True)) == 15
    assert arrows(*planted, [2, 4]) == []


def test_arrows_stay_on_a_lopsided_map():
    values = np.append(np.zeros(40), np.linspace(0, 1, 10))
    result = mw.embed(pd.DataFrame({"up": values, "down": -values}))
    points = values.astype(complex)
    heads = [arrow.head.real for arrow in arrows(result.problem, points, [0, 1])]
    assert -0.04 < min(heads) < 0.1 < max(heads) < 1
