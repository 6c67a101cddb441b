"""The Export menu says what a page will hold, and the page holds just that."""

from playwright.sync_api import expect

from tests.browser.checks import coords
from tests.browser.lab import Widget, offline_page
from tests.engine.pages import columns_of, state_of

STAFF = """draw = np.random.default_rng(0)
staff = pd.DataFrame({"email": [f"SECRET{k}@example.org" for k in range(80)],
    "pay": draw.random(80), "age": draw.random(80), "years": draw.random(80),
    "team": ["red", "blue", "green", "SECRET team"] * 20})"""


def exported(widget):
    return widget.export("HTML").read_text(encoding="utf-8")


def assert_says(widget, words):
    widget.button("Export").click()
    expect(widget.text("contents")).to_contain_text(f"The page will hold the index{words}.")
    widget.page.keyboard.press("Escape")


def test_a_page_holds_what_is_measured_and_what_the_user_chose_to_show(lab):
    lab.execute(STAFF)
    widget = lab.show("w = mw.MDSWidget(staff, label='team', speed=50); w").finished()
    expect(widget.control("Column across").locator(":checked")).to_have_text("pay")
    lab.execute("""w.select(staff.team == 'SECRET team'); w.drop_selected()
w.kinds = {'pay': 'ignore'}; w.result""")
    expect(widget.text("footer")).to_contain_text("2 columns set aside")
    widget.finished()
    assert_says(widget, ", 2 measured columns and team")
    html = exported(widget)
    assert columns_of(html) == ["age", "years", "team"]
    assert [state_of(html)["_view"][key] for key in ("x", "y", "colour")] == [1, 0, 2]
    assert "SECRET" not in html

    for name in "years", "pay":
        widget.control("Column across").select_option(name)
    assert_says(widget, ", 2 measured columns, pay and team")
    assert columns_of(exported(widget)) == ["pay", "age", "years", "team"]
    widget.control("Column up").select_option("(the map)")
    widget.control("Linked colour").select_option("email")
    assert columns_of(exported(widget)) == ["email", "age", "years", "team"]
    widget.control("Column up").select_option("age")
    assert "SECRET" not in exported(widget)
    lab.execute("w.select([0]); w.name_selection('mine')")
    assert_says(widget, ", 2 measured columns, pay, team and your groups")
    lab.execute("w.groups = None")
    lab.execute("w.names = 'email'")
    assert_says(widget, ", 2 measured columns, email, pay and team")


def test_one_of_500_columns_is_ticked_by_keyboard(lab, browser, tmp_path):
    lab.execute(f"""{STAFF}
extra = pd.DataFrame(draw.random((80, 500))).add_prefix("extra ")
wide = extra.join(staff)""")
    code = "w = mw.MDSWidget(wide, kinds=dict.fromkeys(extra, 'ignore'), speed=50); w"
    widget, keys = lab.show(code).finished(), lab.page.keyboard
    widget.button("Export").press("Enter")
    expect(widget.text("contents")).to_contain_text("Add from 501 other columns")
    widget.button("Interactive HTML").press("Tab")
    for key in "Enter", "Tab", "4", "9", "Tab", "ArrowDown", "ArrowDown", "Space":
        keys.press(key)
    expect(widget.text("contents")).to_contain_text("4 measured columns and extra 249.")
    for _ in range(3):
        keys.press("Shift+Tab")
    with lab.page.expect_download() as download:
        keys.press("Enter")
    download.value.save_as(tmp_path / "map.html")

    page = offline_page(browser, offline=True)
    page.goto((tmp_path / "map.html").as_uri())
    view = Widget(page.locator(".mds"))
    expect(view.root).to_contain_text("these columns: extra 249, pay, age, years, team.")
    expect(view.control("Colour").locator(":checked")).to_have_text("team")
    view.map.hover(coords(lab)[4])
    cell = lab.value("extra.iloc[4, 249]")
    expect(view.root.get_by_role("tooltip")).to_contain_text(f"extra 249{cell:.7g}pay")
    view.control("Search for a value").fill("example.org")
    view.button("Find").click()
    expect(view.root).to_contain_text("No row holds")
    assert page.faults == []


def test_an_ordinal_map_takes_its_stress_1_wherever_it_goes(lab, browser):
    lab.execute("cities = mw.datasets.load('cities')")
    widget = lab.show("w = mw.MDSWidget(cities, fitness='ordinal', speed=100); w").finished()
    score = f"Stress-1 {lab.value('w.result.fitness'):.4f}"
    expect(widget.text("toolbar")).to_contain_text(score)
    assert f">{score} · STRESS " in widget.export("SVG").read_text(encoding="utf-8")
    page = offline_page(browser)
    page.set_content(exported(widget))
    expect(page.locator(".mds-toolbar")).to_contain_text(score)
    page.context.close()
    comparison = lab.show("mw.compare(cities, ['agp'], fitness='ordinal', progress=False)")
    expect(comparison.text("rivals")).to_contain_text(score)
