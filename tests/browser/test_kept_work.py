"""No gesture loses work, and no control says what the picture does not show."""

from playwright.sync_api import expect

from tests.browser.checks import PENGUINS


def test_a_double_click_fits_the_view_and_keeps_the_selection(lab):
    widget = lab.show(PENGUINS.format(", speed=50, segments=False")).finished()
    whole = widget.map.view
    widget.button("Gentoo").click()
    widget.button("Zoom out").click()
    lab.page.mouse.dblclick(*widget.map.pixels(widget.map.at((0.02, 0.02)))[0])
    expect(widget.text("footer")).to_contain_text("124 selected")
    widget.map.still()
    lab.eventually("len(w.selected)", 124)
    assert widget.map.view == whole
    lab.page.keyboard.press("Control+z")
    lab.eventually("w.selected", [])
    widget.button("Redo").click()
    expect(widget.text("footer")).to_contain_text("124 selected")


def test_groups_and_missing_values_can_be_added_to_and_taken_back(lab):
    widget = lab.show(PENGUINS.format(", speed=50")).finished()
    widget.tab("Selection")
    for species, action in ("Gentoo", "Make group"), ("Chinstrap", "Add to group"):
        widget.control("Colour").select_option("species")
        widget.button(species).click()
        expect(widget.control("Name for the selection")).to_have_value("")
        widget.control("Name for the selection").fill("A")
        widget.button(action).click()
        expect(widget.control("Colour").locator(":checked")).to_have_text("(groups)")
    lab.eventually("int(w.groups.count())", 124 + 68)

    widget.tab("Columns")
    widget.control("Missing values of year").click()
    widget.control("Value of year that means missing").fill("2007")
    lab.page.keyboard.press("Enter")
    expect(widget.root.get_by_role("group", name="year")).to_contain_text("110 missing")
    widget.button("Count 2007 in year again").click()
    lab.eventually("w.missing", None)
    widget.button("Undo").click()
    lab.eventually("w.missing", {"year": [2007]})
    assert lab.value("int(w.groups.count())") == 124 + 68


def test_with_no_kernel_what_cannot_work_is_disabled(own_notebook):
    lab = own_notebook()
    widget = lab.show("mw.MDSWidget(mw.datasets.make_mixed(4000), label='group', speed=50)")
    colour = widget.finished().control("Colour")
    colour.select_option("measure_1")
    expect(widget.text("map").locator(".mds-scale")).to_be_visible()
    lab.kernel("restart")
    expect(widget.root).to_contain_text("The kernel has stopped")
    for menu in colour, widget.control("Column across"):
        expect(menu.get_by_role("option", name="measure_5")).to_be_disabled()
    widget.tab("Algorithm")
    for name in "Population", "Focus", "Undo":
        expect(widget.control(name)).to_be_disabled()
    widget.tab("Selection")
    expect(widget.button("Find")).to_be_disabled()
    colour.select_option("group")
    expect(widget.button("A")).to_be_visible()


def test_on_a_laptop_the_map_run_and_the_open_tab_are_in_view_together(own_notebook):
    lab = own_notebook()
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    lab.page.evaluate("window.jupyterapp.shell.expandLeft()")
    widget = lab.show(PENGUINS.format(", autorun=False"))
    for part in widget.button("Run"), widget.text("map"), widget.root.get_by_role("tabpanel"):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(widget.root.get_by_role("tab", name="Learn")).to_be_in_viewport(ratio=0.99)


def test_a_double_click_on_a_point_leaves_undo_and_redo_alone(lab):
    widget = lab.show(PENGUINS.format(", speed=50, segments=False")).finished()
    widget.button("Gentoo").click()
    widget.button("Chinstrap").click()
    widget.button("Undo").click()
    expect(widget.text("footer")).to_contain_text("124 selected")
    lab.page.mouse.dblclick(*widget.map.pixels(lab.value("w.result.coords.iloc[0].tolist()"))[0])
    widget.button("Redo").click()
    expect(widget.text("footer")).to_contain_text("68 selected")
    widget.button("Undo").click()
    widget.button("Undo").click()
    lab.eventually("w.selected", [])


def test_the_keyboard_stays_when_its_button_is_hidden_or_disabled(lab):
    widget = lab.show(PENGUINS.format(", speed=50, segments=False")).finished()
    widget.button("Gentoo").click()
    widget.tab("Selection")
    widget.button("Leave these out").click()
    expect(widget.text("footer")).to_contain_text("124 rows left out")
    lab.page.keyboard.press("Control+z")
    expect(widget.text("footer")).to_contain_text("124 selected")
    widget.button("Redo").click()
    expect(widget.button("Redo")).to_be_disabled()
    lab.page.keyboard.press("Control+z")
    expect(widget.text("footer")).to_contain_text("124 selected")


def test_controls_show_what_is_in_force_while_a_cell_is_busy(lab):
    widget = lab.show(PENGUINS.format(", speed=50")).finished()
    widget.tab("Columns")
    lab.start_cell("import time; print('busy'); time.sleep(60)", 1)
    expect(lab.output(1)).to_contain_text("busy")
    widget.control("Use sex").click()
    expect(widget.control("Use sex")).to_be_checked()
    widget.tab("Algorithm")
    widget.control("Fitness").select_option("SSTRESS")
    expect(widget.control("Fitness")).to_have_value("STRESS")
    lab.kernel("interrupt")
    expect(widget.control("Fitness")).to_have_value("SSTRESS")
    widget.tab("Columns")
    expect(widget.control("Use sex")).not_to_be_checked()
