"""The plots and the run controls, with real mouse and keyboard input."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.checks import (
    PENGUINS,
    SLOW,
    assert_agreement,
    colours_at,
    coords,
    in_box,
    moving_on,
)


def test_the_run_plays_to_the_map_of_embed_and_draws_it(lab):
    widget = lab.show(PENGUINS.format("")).finished()
    assert lab.value("w.result.coords.equals(mw.embed(penguins, label='species').coords)")
    assert_agreement(lab, widget)
    xy, complete = coords(lab), np.array(lab.value("penguins.notna().all(axis=1).tolist()"))
    gentoo = np.array(lab.value("(penguins.species == 'Gentoo').tolist()"))
    drawn = colours_at(widget.map, xy)
    assert np.median(np.abs(drawn[gentoo & complete] - [0, 158, 115]).max(axis=1)) < 45
    assert (drawn[[3, 271]] > 220).all(), "the two rows with most cells missing are hollow"
    (left, right, bottom, top), box = widget.map.view, widget.map.surface.bounding_box()
    assert (right - left) / box["width"] == pytest.approx((top - bottom) / box["height"], rel=0.005)


def test_pause_step_timeline_and_reset_make_the_screen_the_result(lab):
    widget = lab.show(PENGUINS.format(SLOW))
    moving_on(widget)
    widget.button("Pause").click()
    paused = widget.generation
    assert_agreement(lab, widget)
    assert widget.generation == paused < lab.value("w._session.player.timeline.reached")
    widget.button("Step").click()
    widget.button("Step").click()
    lab.eventually("w.generation", paused + 2)
    assert_agreement(lab, widget)
    widget.control("Timeline").press("ArrowLeft")
    lab.eventually("w.generation", paused + 1)
    widget.button("Reset").click()
    lab.eventually("w.generation", 0)
    assert_agreement(lab, widget)


def test_a_slider_in_mid_run_branches_at_the_generation_on_screen(lab):
    widget = lab.show(PENGUINS.format(", speed=0.2, autorun=False"))
    lab.execute("w.step(2); w.run()")
    expect(widget.button("Pause")).to_be_visible()
    widget.tab("Algorithm")
    widget.slide("Population", 1)
    lab.eventually("w.population", 100)
    assert lab.value("w.result.recipe.changes") == [[2, {"population": 100}]]
    widget.slide("Playback speed", 1)
    assert_agreement(lab, widget.finished())
    expect(widget.text("curve")).to_contain_text("population 8")


def test_every_control_has_a_name_and_every_option_an_explanation(lab):
    widget = lab.show(PENGUINS.format(", method='agpg', autorun=False"))
    widget.tab("Algorithm")
    names = "Population,Elite,Mutation rate,Mutation radius,Generations,Group size,Playback speed"
    for name in [*names.split(","), "Seed", "Fitness", "Distance", "Refinement", "Method"]:
        assert widget.control(name).evaluate("(e) => e.ariaDescribedByElements[0].textContent")
    for tab in "Algorithm", "Columns", "Fit", "Selection", "Learn":
        widget.tab(tab)
        for role in "button", "slider", "combobox", "checkbox", "textbox":
            expect(widget.root.get_by_role(role, name="", exact=True)).to_have_count(0)


def test_one_selection_links_both_plots_the_legend_and_python(lab):
    widget = lab.show(PENGUINS.format("")).finished()
    xy, corners = coords(lab), widget.map.at((0.02, 0.02), (0.98, 0.5))
    widget.map.drag(corners)
    lab.eventually("w.selected", in_box(xy, corners).tolist())
    widget.button("Gentoo").click()
    lab.eventually("w.selection.equals(penguins[penguins.species == 'Gentoo'])", True)
    widget.button("has missing cells").click(modifiers=["Shift"])
    expect(widget.text("footer")).to_contain_text("130 selected")

    widget.control("Column across").select_option("body_mass_g")
    linked = widget.plot("Linked plot")
    expect(widget.control("Column across")).to_have_value("body_mass_g")
    lab.page.wait_for_timeout(100)
    linked.drag([[0.507, -0.14], [1.02, 1.02]])
    lab.eventually("w.selection.equals(penguins[penguins.body_mass_g > 4525])", True)
    lab.execute("w.select([0, 1, 2])")
    expect(widget.text("footer")).to_contain_text("3 selected")


def test_zoom_selection_and_colour_outlast_new_frames(lab):
    widget = lab.show(PENGUINS.format(SLOW))
    moving_on(widget)
    widget.button("Adelie").click()
    widget.control("Colour").select_option("island")
    widget.button("Zoom in").click()
    moving_on(widget)
    view = widget.map.view_now
    moving_on(widget)
    moving_on(widget)
    assert widget.map.view_now == view
    expect(widget.text("footer")).to_contain_text("152 selected")
    expect(widget.text("footer")).to_contain_text("island is part of the map")
    assert lab.value("w.color") == "island"


def test_the_wheel_zooms_only_with_ctrl_and_the_keyboard_works(lab):
    widget = lab.show(PENGUINS.format("")).finished()
    plot, whole = widget.map, widget.map.view
    plot.hover([0, 0])
    lab.page.mouse.wheel(0, -100)
    lab.page.wait_for_timeout(200)
    assert plot.view == whole
    lab.page.keyboard.down("Control")
    lab.page.mouse.wheel(0, -100)
    lab.page.keyboard.up("Control")
    lab.page.wait_for_timeout(200)
    zoomed = plot.view
    assert zoomed[1] - zoomed[0] < whole[1] - whole[0]
    widget.button("Pan").click()
    plot.drag([[0, 0], [0.5, 0]])
    lab.page.wait_for_timeout(200)
    assert plot.view[0] == pytest.approx(zoomed[0] - 0.5, abs=0.02)
    plot.surface.press("0")
    lab.page.wait_for_timeout(200)
    plot.surface.press("Enter")
    lab.eventually("len(w.selection)", 344)
    plot.surface.press("Escape")
    lab.eventually("len(w.selection)", 0)


def test_rotating_and_flipping_turn_the_result_and_the_tooltip_follows(lab):
    widget = lab.show(PENGUINS.format("")).finished()
    before = coords(lab) @ [1, 1j]
    widget.button("Rotate").click()
    widget.button("Flip").click()
    lab.eventually("w.flipped", True)
    xy = coords(lab)
    np.testing.assert_allclose(xy @ [1, 1j], -(before * np.exp(-1j * np.pi / 12)).conj())
    widget.map.hover(xy[3])
    expect(widget.root.get_by_role("tooltip")).to_contain_text(
        "3speciesAdelieislandTorgersenbill_length_mmmissing"
    )


def test_names_and_the_counts_of_shared_spots_are_drawn(lab):
    table = "pd.DataFrame({'a': [1.5] * 3 + [2.5, 9.0], 'b': list('xxxyz')}, list('pqrst'))"
    widget = lab.show(f"w = mw.MDSWidget({table}, speed=50); w").finished()
    widget.map.hover(coords(lab)[0])
    expect(widget.root.get_by_role("tooltip")).to_contain_text("3 rows share this spot")
    picture = widget.export("SVG").read_text()
    assert all(f">{text}</text>" in picture for text in ("p ×3", "s", "t"))


def test_every_row_of_a_large_table_is_drawn_and_can_be_selected(lab):
    lab.execute("big = mw.datasets.make_mixed(120_000)")
    widget = lab.show("w = mw.MDSWidget(big, label='group', speed=8); w")
    expect(widget.text("phase")).to_have_text("mapping the skeleton")
    widget.tab("Algorithm")
    expect(widget.control("Group size")).to_be_visible()
    widget.button("Pause").click()
    assert_agreement(lab, widget)
    widget.button("Run").click()
    xy = coords(lab)
    assert_agreement(lab, widget.finished())
    # A row with missing cells is a ring, whose ink lies a pixel from its middle.
    hollow = np.array(lab.value("big.isna().any(axis=1).tolist()"))
    pixel = 1 / np.ptp(widget.map.pixels([(0, 0), (1, 0)])[:, 0])
    ink = colours_at(widget.map, xy + np.outer(hollow, [pixel, 0])).min(axis=1) < 250
    assert ink[hollow].mean() > 0.999
    assert ink[~hollow].mean() > 0.999

    corners = widget.map.at((0.02, 0.02), (0.5, 0.98))
    widget.map.drag(corners)
    lab.eventually("len(w.selected) > 0", True)
    assert len(set(lab.value("w.selected")) ^ set(in_box(xy, corners))) < 20
    widget.button("A").click()
    lab.eventually("w.selection.equals(big[big.group == 'A'])", True)
    rim = np.abs(xy @ [1, 1j]).argmax()
    widget.map.hover(xy[rim])
    expect(widget.root.get_by_role("tooltip")).to_contain_text(f"{rim}measure_1")
    assert "<image" in widget.export("SVG").read_text()


def test_compared_maps_share_one_selection(lab):
    lab.execute("c = mw.compare(penguins, ['agp', 'classical'], label='species')")
    widget = lab.show("c")
    expect(widget.root).to_contain_text(f"STRESS {lab.value('c.scores.stress.classical'):.4f}")
    first, second = widget.plot("Map by agp"), widget.plot("Map by classical")
    maps = np.array(lab.value("[e.coords.values.tolist() for e in c.embeddings.values()]"))
    first.still()
    before, corners = colours_at(second, maps[1]), first.at((0.01, 0.01), (0.5, 0.99))
    first.drag(corners)
    inside = in_box(maps[0], corners)
    expect(widget.text("footer")).to_contain_text(f"{len(inside)} selected")
    paler = (colours_at(second, maps[1]) - before).sum(axis=1)
    assert np.median(paler[inside]) < 20 < np.median(np.delete(paler, inside))
