"""The slider above the map, and the two figures that it moves."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.checks import assert_agreement, coords

MIXED = "w = mw.MDSWidget(mw.datasets.make_mixed(900), label='group', speed=30); w"


def shows_the_share_kept(lab, widget):
    share = lab.value("w.result.evidence()['neighbors_kept']")
    expect(widget.text("kept")).to_have_text(f"Neighbours kept {100 * share:.0f} %")
    return share


def test_the_slider_trades_stress_for_neighbours_and_gives_the_map_back(lab):
    widget = lab.show(MIXED).finished()
    widget.button("Rotate").click()
    widget.map.drag(widget.map.at([0.02, 0.02], [0.5, 0.98]))
    lab.eventually("len(w.selected) > 0", True)
    plain, stress, selected = coords(lab), widget.stress, lab.value("w.selected")
    few = shows_the_share_kept(lab, widget)

    widget.slide("Focus", 0.8)
    lab.eventually("w.focus", 0.8)
    expect(widget.text("focus").locator("> *")).to_have_text(["0.8", "Distances", "", "Neighbours"])
    assert_agreement(lab, widget)
    assert shows_the_share_kept(lab, widget) > few + 0.1
    assert widget.stress > stress
    assert min(np.corrcoef(a, b)[0, 1] for a, b in zip(plain.T, coords(lab).T, strict=True)) > 0.9
    assert lab.value("w.selected") == selected

    widget.slide("Focus", 0)
    lab.eventually("w.focus", 0)
    assert_agreement(lab, widget)
    np.testing.assert_array_equal(coords(lab), plain)


def test_the_verdict_offers_the_slider_and_a_rival_has_none(lab):
    widget = lab.show(MIXED).finished()
    widget.tab("Fit")
    widget.button("Keep more neighbours").click()
    expect(widget.control("Focus")).to_have_value("10")
    expect(widget.region("Verdict")).to_contain_text("focus on neighbours")
    expect(widget.button("Keep more neighbours")).to_be_hidden()
    widget.tab("Algorithm")
    widget.control("Method").select_option("FastMap")
    expect(widget.control("Focus")).to_be_disabled()
    expect(widget.control("Focus")).to_have_value("0")


def test_undo_takes_back_one_drag_at_a_time(lab):
    widget = lab.show("w = mw.MDSWidget(mw.datasets.load('cars')[:80], speed=100); w").finished()
    for focus in 0.8, 0.2:
        widget.slide("Focus", focus)
        lab.eventually("w.focus", focus)
    for focus in 0.8, 0:
        lab.execute("w.undo()")
        assert lab.value("w.focus") == focus
