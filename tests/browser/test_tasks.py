"""An analyst's whole tasks."""

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect
from scipy.spatial import ConvexHull

from tests.browser.checks import PENGUINS, coords, in_box
from tests.browser.lab import Widget, offline_page

MARKUP = '<img src=x onerror="window.ran = 1">'
AWKWARD = ["a.b", "a[0]", "a:Q", "count()", "image", "constructor", "toString", "__proto__"]


def test_from_a_raw_file_to_a_cluster_and_its_rows(lab):
    lab.execute("path = mw.datasets.path('penguins_raw')")
    widget = lab.show("w = mw.MDSWidget(path, label='Species', speed=20); w").finished()
    widget.tab("Columns")
    for name in "Sample Number", "Individual ID":
        expect(widget.root.get_by_role("group", name=name)).to_contain_text("identifier")
        expect(widget.control(f"Use {name}")).not_to_be_checked()

    xy = coords(lab)
    gentoo = np.array(lab.value("mw.read_table(path).Species.str.startswith('Gentoo').tolist()"))
    hull = xy[gentoo][ConvexHull(xy[gentoo]).vertices]
    widget.button("Lasso").click()
    widget.map.drag(hull.mean(axis=0) + 1.03 * (hull - hull.mean(axis=0)))
    widget.tab("Selection")
    findings = widget.region("What sets them apart")
    expect(findings.get_by_role("listitem").first).to_contain_text("Gentoo")
    expect(findings).to_contain_text("Flipper Length")
    expect(widget.region("Selected rows")).to_contain_text("Biscoe")
    selected = lab.value("w.selection.index.tolist()")
    assert set(np.flatnonzero(gentoo)) <= set(selected)
    assert gentoo[selected].mean() > 0.85
    assert lab.value("w.selection.equals(mw.read_table(path).loc[w.selection.index])")


def test_rows_that_heom_sets_apart_for_their_missing_cells_move_in_under_gower(lab):
    lab.execute("cars = mw.datasets.load('cars')")
    widget = lab.show("w = mw.MDSWidget(cars, label=['Origin', 'Name'], speed=20); w").finished()
    incomplete = lab.value("np.flatnonzero(cars.isna().any(axis=1)).tolist()")

    def isolation():
        """How far the incomplete rows are from any complete one, in map radii."""
        points = coords(lab) @ [1, 1j]
        gaps = np.abs(points[incomplete, None] - np.delete(points, incomplete)).min(axis=1)
        return np.median(gaps) / np.abs(points).mean()

    def choose(metric, name):
        widget.tab("Algorithm")
        widget.control("Distance").select_option(name)
        lab.eventually("w.metric", metric)
        expect(widget.text("stress")).to_contain_text(f"{lab.value('w.result.stress'):.4f}")

    default = isolation()
    choose("heom", "HEOM, as in the thesis")
    before = isolation()
    assert default < before / 5
    widget.tab("Fit")
    widget.button("Colour by missing cells").click()
    widget.button("1").click()
    lab.eventually("w.selected", incomplete)
    widget.tab("Selection")
    expect(widget.region("What sets them apart")).to_contain_text("missing: 57 % against 0 %")
    choose("gower", "Gower")
    expect(widget.text("footer")).to_contain_text("14 selected")
    assert isolation() < before / 5


def test_an_exported_page_opens_offline_and_can_be_selected_in(lab, browser, tmp_path):
    widget = lab.show(PENGUINS.format(", speed=50")).finished()
    saved = widget.export("HTML").rename(tmp_path / "map.html")
    page = offline_page(browser, offline=True)
    page.goto(saved.as_uri())
    exported, xy = Widget(page.locator(".mds")), coords(lab)
    expect(exported.root).to_contain_text("these columns: species, island, bill_length_mm")
    exported.map.still()
    corners = exported.map.at((0.02, 0.02), (0.5, 0.98))
    exported.map.drag(corners)
    expect(exported.text("footer")).to_contain_text(f"{len(in_box(xy, corners))} selected")
    exported.control("Colour").select_option("island")
    exported.button("Dream").click()
    expect(exported.region("Selected rows")).to_contain_text("1 to 10 of 124 rows")
    exported.control("Search for a value").fill("torg")
    exported.button("Find").click()
    expect(exported.text("footer")).to_contain_text("52 selected")
    assert page.faults == []


def test_pictures_csv_and_code_are_of_the_map_on_screen(lab):
    widget = lab.show(PENGUINS.format(", autorun=False"))
    lab.execute("w.step(2); w.population = 5; w.step(); w.weights = {'sex': 0.5}; w.step()")
    widget.button("Rotate").click()
    lab.eventually("w.rotation", 345)
    saved = pd.read_csv(widget.export("CSV"))
    np.testing.assert_allclose(saved[["x", "y"]], lab.value("w.result.coords.values.tolist()"))
    picture = np.array(Image.open(widget.export("PNG")).convert("RGB"), int)
    assert (np.abs(picture - [0, 158, 115]).max(axis=2) < 45).sum() > 2_000
    assert ">Chinstrap</text>" in widget.export("SVG").read_text()
    widget.button("Export").click()
    widget.button("Copy code").click()
    expect(widget.root).to_contain_text("Copied")
    lab.execute(lab.page.evaluate("navigator.clipboard.readText()"))
    assert lab.value("result.coords.equals(w.result.coords)")


def test_the_fit_tab_tells_structure_from_chance(lab):
    widget = lab.show(PENGUINS.format(", speed=50")).finished()
    widget.tab("Fit")
    expect(widget.region("Verdict")).to_contain_text("strongly related")
    kept, best = lab.value("[w.result.neighbors_kept().kept.mean(), w.result.reflected().index[0]]")
    expect(widget.region("Neighbours kept")).to_contain_text(f"{100 * kept:.0f} %")
    expect(widget.region("What the map reflects").locator(".mds-name").first).to_have_text(best)
    shepard = widget.plot("Shepard diagram")
    lab.execute("w.select([3])")
    expect(shepard.surface).not_to_have_attribute("data-marked", "0")
    shepard.drag(shepard.at((0.02, 0.02), (0.2, 0.98)))
    lab.eventually("len(w.selected) > 20", True)

    lab.execute("""generator = np.random.default_rng(0)
noise = pd.DataFrame(generator.random((400, 5))).join(
    pd.DataFrame(generator.random((400, 3)) < 0.5, columns=list("abc")))""")
    widget = lab.show("mw.MDSWidget(noise, speed=50)").finished()
    widget.tab("Fit")
    expect(widget.region("Verdict")).to_contain_text("No relation between the")
    expect(widget.region("Verdict")).to_contain_text("no real groups")


def test_neighbours_groups_and_leaving_rows_out(lab):
    widget = lab.show(PENGUINS.format(", speed=50")).finished()
    widget.tab("Selection")
    widget.map.click(coords(lab)[271])
    links = lab.value("json.dumps([[271, row] for row in w.result.neighbors(271).index])")
    expect(widget.map.surface).to_have_attribute("data-links", links.replace(" ", ""))
    widget.map.click(coords(lab)[3], key="Shift")
    expect(widget.region("Why these two are apart")).to_contain_text("island")

    widget.control("Search for a value").fill("dream")
    widget.control("Search for a value").press("Enter")
    expect(widget.text("footer")).to_contain_text("124 selected")
    widget.button("Subtract").click()
    widget.button("Adelie").click()
    widget.control("Name for the selection").fill("Mine")
    widget.button("Make group").click()
    expect(widget.button("in no group")).to_be_visible()
    assert lab.value("(w.groups == 'Mine').equals(penguins.species == 'Chinstrap')")
    before = lab.value("w.result.stress")
    widget.button("Leave these out").click()
    expect(widget.text("footer")).to_contain_text("276 rows")
    assert lab.value("len(w.result.coords)") == 276
    widget.button("Undo").click()
    expect(widget.text("footer")).to_contain_text("344 rows")
    expect(widget.text("stress")).to_contain_text(f"{before:.4f}")


def test_a_question_is_answered_and_a_column_reshaped_by_clicks(lab):
    lab.execute("""table = pd.DataFrame({
    "when": [f"0{day % 9 + 1}/0{day % 4 + 1}/2024" for day in range(40)],
    "size": ["tiny", "vast", "middling", "tiny"] * 10,
    "depth": [-9999.0, *np.linspace(1, 5, 39)]})""")
    widget = lab.show("w = mw.MDSWidget(table, speed=50); w")
    expect(widget.root.get_by_role("alert")).to_contain_text("Column 'when'")
    widget.root.get_by_role("alert").get_by_role("button").first.click()
    widget.finished().tab("Columns")
    widget.root.get_by_role("group", name="depth").get_by_role("button").first.click()
    lab.eventually("int(w.result.columns.missing.depth)", 1)
    widget.control("Kind of size").select_option("ordinal")
    widget.button("Move tiny earlier in size").click()
    lab.eventually("w.kinds['size']", ["tiny", "middling", "vast"])
    widget.button("Balance").click()
    expect(widget.root.get_by_role("group", name="size")).to_contain_text("33 %")
    widget.slide("Weight of size", 0)
    expect(widget.root.get_by_role("group", name="depth")).to_contain_text("50 %")


def test_users_text_stays_text_everywhere(lab, browser, tmp_path):
    names = [*AWKWARD, 'say "hi" \\', MARKUP]
    labels = [MARKUP, "</script><!--", "constructor", "=1+1", "$x$ ${y}"]
    lab.execute(f"""names, labels = {names!r}, {labels!r}
table = pd.DataFrame(np.random.default_rng(0).choice(labels, (30, 10)), columns=names)
table.index = [names[-1] + str(row) for row in range(30)]""")
    widget = lab.show("w = mw.MDSWidget(table, label=names[-1], weights={names[-2]: 2}); w")
    widget.finished()
    page = offline_page(browser, offline=True)
    page.goto(widget.export("HTML").rename(tmp_path / "map.html").as_uri())
    for view in widget, Widget(page.locator(".mds")):
        for name in names:
            for menu in "Colour", "Column across":
                view.control(menu).select_option(name)
        for label in labels:
            view.button(label).click()
        view.tab("Selection")
        expect(view.region("Selected rows").get_by_role("columnheader")).to_have_text(names)
        view.map.hover(coords(lab)[4])
        expect(view.root.get_by_role("tooltip")).to_contain_text(f"{MARKUP}4a.b")
        expect(view.root.locator("img")).to_have_count(0)
    for tab in "Columns", "Fit", "Learn":
        widget.tab(tab)
        expect(widget.root.locator("[aria-busy=true]")).to_have_count(0)
    assert "<img" not in widget.export("SVG").read_text()
    assert "'=1+1" in set(pd.read_csv(widget.export("CSV"))["image"])
    lab.execute("exec(w.code())")
    assert lab.value("result.coords.equals(w.result.coords)")
    assert [page.evaluate("window.ran"), lab.page.evaluate("window.ran"), page.faults] == [
        None,
        None,
        [],
    ]


def test_menus_show_what_only_python_can_choose(lab):
    lab.execute("cars = mw.datasets.load('cars').select_dtypes('number').dropna().head(40)")
    widget = lab.show("w = mw.MDSWidget(cars, speed=50, segments=25); w").finished()
    lab.execute("w.metric = lambda a, b: float(np.abs(a - b).sum())")
    widget.tab("Algorithm")
    expect(widget.control("Distance").locator(":checked")).to_have_text("Your function")
    widget.tab("Groups")
    expect(widget.control("Number of segments").locator(":checked")).to_have_text("25")


def test_the_selection_speaks_of_missing_cells_only_where_there_are_some(lab):
    lab.execute("whole = penguins.dropna(); gappy = whole.assign(sex=whole.sex[5:])")
    for table, gaps in ("whole", 0), ("gappy", 1):
        widget = lab.show(f"w = mw.MDSWidget({table}, label='species', speed=100); w").finished()
        widget.tab("Selection")
        widget.button("Gentoo").click()
        found = widget.region("What sets them apart")
        found.get_by_role("button", name="Show more columns").click()
        expect(found.locator("[title^='missing:']")).to_have_count(gaps)
        expect(found.get_by_text("rows that have no value")).to_have_count(gaps)
        lab.execute("w.selected = [0, 200]")
        expect(widget.region("Why these two are apart")).to_be_visible()
        expect(widget.root.get_by_text("due to missing cells")).to_have_count(gaps)
