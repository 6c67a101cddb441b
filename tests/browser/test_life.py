"""What can happen to a widget. Every test also fails on a browser console error."""

from playwright.sync_api import expect

from tests.browser.checks import PENGUINS, SLOW, assert_agreement, coords, moving_on
from tests.browser.lab import Widget


def test_two_widgets_run_at_once_and_two_views_are_one(lab):
    first = lab.show(PENGUINS.format(SLOW))
    other = lab.show(f"other = mw.MDSWidget(penguins{SLOW}); other", cell=1)
    moving_on(first)
    moving_on(other)
    other.button("Pause").click()
    assert_agreement(lab, other, "other")
    second = lab.show("w", cell=1)
    second.button("Pause").click()
    second.button("Gentoo").click()
    second.control("Colour").select_option("sex")
    expect(first.text("footer")).to_contain_text("124 selected")
    expect(first.button("female")).to_be_visible()
    assert_agreement(lab, first)


def test_running_the_cell_twenty_times_leaves_no_thread_and_little_memory(lab):
    def run_again(times):
        for run in range(times):
            widget = lab.show(f"w = mw.MDSWidget(table{SLOW if run % 2 else ''}); w")
            moving_on(widget)
        widget.button("Pause").click()
        lab.eventually("widget_threads()", [])
        assert_agreement(lab, widget)

    def megabytes():
        """With no run on show, since what that holds depends on how far it has got."""
        lab.command("notebook:clear-all-cell-outputs")
        lab.eventually("[len(w._session.player.viewers.views), *widget_threads()]", [0])
        return lab.value("psutil.Process().memory_info().rss / 1e6")

    lab.execute("import psutil; table = mw.datasets.make_mixed(1_400)")
    run_again(8)  # Until then the allocator's pools, one for each thread, are still filling.
    before = megabytes()
    run_again(20)
    # A run holds 8 MB of distances and up to 32 MB of generations. The notebook keeps each widget.
    assert (megabytes() - before) / 20 < 6


def test_closing_in_mid_run(lab):
    widget = lab.show(PENGUINS.format(SLOW))
    moving_on(widget)
    lab.execute("w.close()")
    expect(lab.output().locator(".mds")).to_have_count(0)
    lab.eventually("widget_threads()", [])


def test_dragging_every_slider_quickly(lab):
    widget = lab.show(PENGUINS.format(", method='agpg', group_size=100"))
    widget.tab("Algorithm")
    names = ["Population", "Elite", "Mutation rate", "Mutation radius", "Generations", "Group size"]
    for part in 0.9, 0.1, 0.4:
        for name in [*names, "Playback speed", "Timeline"]:
            widget.slide(name, part)
    widget.slide("Playback speed", 1)
    widget.button("Run").click()
    lab.eventually("w.running", False)
    assert_agreement(lab, widget.finished())
    for name in names:
        shown = widget.control(name).get_attribute("aria-valuetext").replace(",", "")
        assert float(shown) == lab.value(f"w.{name.lower().replace(' ', '_')}")
    expect(widget.root.get_by_role("alert")).to_be_hidden()


def test_the_run_goes_on_while_another_cell_is_busy_for_ten_seconds(lab):
    widget = lab.show(PENGUINS.format(SLOW))
    moving_on(widget)
    lab.start_cell("import time\nend = time.time() + 10\nwhile time.time() < end: pass\n'done'", 1)
    for _ in range(3):
        moving_on(widget)
    assert "done" not in lab.output(1).inner_text()
    expect(lab.output(1)).to_contain_text("done")
    widget.button("Pause").click()
    assert_agreement(lab, widget)


def test_interrupt_pauses_a_run_and_stops_embed_with_its_progress_bar(lab):
    widget = lab.show(PENGUINS.format(", refine=False, generations=1_000_000"))
    moving_on(widget)
    lab.start_cell("print('waiting'); w.result", 1)
    expect(lab.output(1)).to_contain_text("waiting")
    lab.kernel("interrupt")
    expect(lab.output(1)).to_contain_text("KeyboardInterrupt")
    assert_agreement(lab, widget)
    lab.start_cell("mw.embed(penguins, refine=False, generations=1_000_000)", 1)
    expect(lab.output(1)).to_contain_text("Mapping")
    lab.kernel("interrupt")
    expect(lab.output(1)).to_contain_text("KeyboardInterrupt")
    assert lab.value("mw.embed(penguins).stress") < 0.3


def test_a_finished_progress_bar_leaves_only_what_the_cell_printed(lab):
    lab.start_cell("""import time, mdswidget._util.progress as progress
print("kept")
with progress.Progress("generation") as bar:
    for done in range(15):
        time.sleep(0.2)
        bar.show(done, 15)""")
    expect(lab.output()).to_contain_text("Mapping")
    lab.execute("")
    expect(lab.output().locator(".jp-OutputArea-output")).to_have_text(["kept"])


def test_a_hundred_thousand_unrefined_generations_end_on_the_last_frame(lab):
    options = "refine=False, generations=100_000, population=6, speed=20_000"
    widget = lab.show(f"w = mw.MDSWidget(penguins[::12], {options}); w")
    assert lab.value("len(w.result.history)") == 100_001
    assert widget.finished().generation == 100_000
    assert_agreement(lab, widget)


def test_a_reloaded_page_shows_the_same_and_goes_on(own_notebook):
    lab = own_notebook()
    widget = lab.show(PENGUINS.format(SLOW))
    widget.button("Gentoo").click()
    widget.control("Colour").select_option("island")
    moving_on(widget)
    lab.reload()
    widget = Widget(lab.output().locator(".mds"))
    expect(widget.text("footer")).to_contain_text("124 selected")
    expect(widget.button("Dream")).to_be_visible()
    moving_on(widget)
    widget.button("Pause").click()
    assert_agreement(lab, widget)


def test_after_a_restart_the_charts_work_and_the_controls_say_why_they_do_not(own_notebook):
    lab = own_notebook()
    widget = lab.show(PENGUINS.format("")).finished()
    xy = coords(lab)
    lab.kernel("restart")
    expect(widget.root.get_by_role("alert")).to_contain_text("The kernel has stopped")
    expect(widget.button("Run")).to_be_disabled()
    widget.control("Colour").select_option("island")
    widget.button("Dream").click()
    expect(widget.text("footer")).to_contain_text("124 selected")
    widget.map.hover(xy[3])
    expect(widget.root.get_by_role("tooltip")).to_contain_text("Torgersen")


def test_notebook_7(own_notebook):
    lab = own_notebook("notebook")
    widget = lab.show(PENGUINS.format("")).finished()
    widget.button("Gentoo").click()
    lab.eventually("len(w.selection)", 124)
    assert_agreement(lab, widget)
