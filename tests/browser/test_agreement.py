"""Nothing stays on show once it has stopped being true."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.checks import PENGUINS, SLOW, assert_agreement, coords, in_box, moving_on


def test_a_failed_method_does_not_show_the_last_ones_map(lab):
    widget = lab.show("w = mw.MDSWidget(penguins.head(3), speed=60); w").finished()
    chart = widget.text("map").locator(".mds-chart")
    widget.tab("Algorithm")
    widget.control("Method").select_option("LLE")
    expect(widget.root.get_by_role("alert")).to_contain_text("at least 4 distinct rows")
    expect(widget.text("stress")).to_have_text("STRESS …")
    expect(chart).to_have_css("opacity", "0")
    expect(widget.button("Dismiss")).to_have_count(0)
    for tab in "Columns", "Fit", "Selection", "Learn", "Algorithm":
        widget.tab(tab)
    widget.control("Method").select_option("AGP")
    expect(chart).to_have_css("opacity", "1")
    assert_agreement(lab, widget.finished())


def test_the_fit_tab_drops_its_figures_while_the_map_moves(lab):
    widget = lab.show(PENGUINS.format(f"{SLOW}, autorun=False"))
    widget.tab("Fit")
    expect(widget.region("Neighbours kept")).to_contain_text("nearest")
    widget.button("Run").click()
    for name in "Neighbours kept", "Shepard diagram":
        expect(widget.region(name)).to_contain_text("comes to rest")
    moving_on(widget)
    widget.button("Pause").click()
    expect(widget.region("Shepard diagram")).to_contain_text("true distance across")


def test_clicks_made_while_a_cell_sets_the_same_things_end_in_agreement(lab, tmp_path):
    widget = lab.show(PENGUINS.format(", autorun=False"))
    widget.map.still()
    go = tmp_path / "go"
    waiting = f"print('waiting')\nwhile not os.path.exists({str(go)!r}): time.sleep(0.02)"
    setting = "w.selected = [1, 2, 3]; w.color = 'sex'; print('done')"
    lab.start_cell(f"import os, time\n{waiting}\n{setting}", 1)
    expect(lab.output(1)).to_contain_text("waiting")
    widget.button("Gentoo").click()
    widget.button("Flip").click()
    go.touch()
    lab.eventually("[len(w.selected), w.color, w.flipped]", [124, "sex", True])
    expect(widget.button("female")).to_be_visible()
    expect(widget.text("footer")).to_contain_text("124 selected")


def test_the_weight_buttons_follow_python(lab):
    widget = lab.show(PENGUINS.format(", autorun=False"))
    widget.tab("Columns")
    lab.execute("w.weights = 'balanced'")
    expect(widget.button("Balance")).to_be_disabled()
    expect(widget.button("Reset weights")).to_be_enabled()


def test_a_map_of_other_rows_is_shown_whole(lab):
    widget = lab.show(PENGUINS.format(", speed=60")).finished()
    for _ in range(4):
        widget.button("Zoom in").click()
    widget.button("Gentoo").click()
    widget.tab("Selection")
    widget.button("Map only these").dblclick()
    expect(widget.text("footer")).to_contain_text("220 rows left out")
    corners = np.reshape(widget.finished().map.view, (2, 2)).T
    assert len(in_box(coords(lab), corners)) == 124
    expect(widget.root.get_by_role("alert")).to_be_hidden()


def test_a_double_click_answers_one_question_only(lab):
    table = "pd.DataFrame({name: [*map(str, np.arange(40) * 1.5), 'oops'] for name in 'ab'})"
    widget = lab.show(f"w = mw.MDSWidget({table}); w")
    alert = widget.root.get_by_role("alert")
    alert.get_by_role("button").first.dblclick()
    expect(alert).to_contain_text("'b'")
    assert lab.value("len(w.missing or {}) + len(w.kinds or {})") == 1


def test_copied_code_is_of_the_generation_on_screen_and_goes_when_the_map_moves(lab):
    widget = lab.show(PENGUINS.format(", refine=False, generations=100_000, speed=2_000"))
    moving_on(widget)
    widget.button("Export").click()
    widget.button("Copy code").click()
    code = widget.root.locator("pre")
    assert code.text_content() == lab.value("w.code()")
    widget.button("Step").click()
    expect(code).to_have_count(0)


def test_the_population_is_not_dimmed_while_it_plays(lab):
    widget = lab.show(PENGUINS.format(SLOW))
    widget.tab("Learn")
    expect(widget.text("cards")).to_be_visible()
    moving_on(widget)
    lesson = widget.text("learn").locator("[aria-busy]")
    busy = "(one) => new Promise((go) => setTimeout(() => go(one.ariaBusy), 40))"
    assert "false" in [lesson.evaluate(busy) for _ in range(40)]


def test_the_keyboard_stays_in_the_widget_when_its_button_runs_out(lab):
    widget = lab.show(PENGUINS.format(", refine=False, generations=1, autorun=False"))
    widget.map.still()
    widget.button("Step").press("Enter")
    expect(widget.button("Step")).to_be_disabled()
    expect(widget.control("Timeline")).to_be_focused()
    widget.tab("Learn")
    widget.tab("One child")
    while widget.button("Next").is_enabled():
        widget.button("Next").press("Enter")
    expect(widget.button("Back")).to_be_focused()


def test_a_rival_of_one_step_offers_no_step_and_no_timeline_to_move_back(lab):
    widget = lab.show(PENGUINS.format(", method='classical'")).finished()
    expect(widget.button("Step")).to_be_disabled()
    widget.tab("Learn")
    expect(widget.text("learn")).to_contain_text("Choose AGP")


def test_a_run_that_loses_its_kernel_is_at_rest(own_notebook):
    lab = own_notebook()
    widget = lab.show(PENGUINS.format(SLOW))
    widget.tab("Fit")
    moving_on(widget)
    lab.kernel("restart")
    expect(widget.region("Neighbours kept")).to_contain_text("The kernel has stopped")
