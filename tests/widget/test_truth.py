"""What the widget shows is so."""

import numpy as np
import pandas as pd
import pytest

import mdswidget as mw
from tests.engine.processes import output_of
from tests.widget.test_run import assert_same_map, replayed
from tests.widget.viewer import Viewer, wait_until


def curve_of(packed):
    return np.frombuffer(packed, np.float32).reshape(-1, 3)


def test_some_rows_are_read_as_the_whole_table_was(opened):
    rows = np.arange(60)
    table = pd.DataFrame(
        {
            "person": [f"P{row}" for row in rows],
            "rating": np.resize(["low", "high", "medium", "low", "high", "very high"], 60),
            "room": np.resize(["12", "31", "hall", "7", "8", "attic"], 60),
            "day": [f"{1 + row % 2 if row < 5 else 20}/03/2024" for row in rows],
            "size": rows % 7 * 1.5,
        }
    )
    widget = opened(table, kinds={"room": "nominal"})
    kinds = widget.result.columns["kind"]
    assert kinds.tolist() == ["ignore", "ordinal", "nominal", "numeric", "numeric"]
    widget.selected = [0, 1, 3, 4]
    widget.map_selected()
    pd.testing.assert_series_equal(widget.result.columns["kind"], kinds)
    days = widget.result.problem.columns[3].view().values
    assert days[1] - days[0] == 86_400_000
    assert_same_map(replayed(widget, table), widget.result)
    assert Viewer(widget).ask("rows", positions=[2])["index"] == ["P3"]


def test_a_few_rare_labels_get_colours_of_their_own(viewed):
    labels = [f"common {n}" for n in range(12)] * 5 + ["x", "y", "z"]
    widget, viewer = viewed(pd.DataFrame({"label": labels, "n": range(63)}), label="label")
    widget.selected = [60, 61, 62]
    widget.map_selected()
    assert viewer.ask("colouring", key=0)["labels"] == ["x", "y", "z"]


def test_a_scale_keeps_the_answer_about_dates(viewed):
    table = pd.DataFrame({"day": ["01/02/2024", "03/04/2024", "05/06/2024"], "n": [1, 5, 2]})
    widget, viewer = viewed(table, kinds={"day": "day-first"})
    viewer.command("kind", column=0, kind="rank")
    assert (widget._notice, widget.kinds) == (None, {"day": "rank day-first"})


def test_cells_legends_and_axes_give_true_values_with_their_units(viewed):
    table = pd.DataFrame(
        {
            "price": [11.81, 123456.78, 1000, 0.1 + 0.2 + 100],
            "wait": pd.to_timedelta([0.5, 1, 30, 72], "h"),
            "at": pd.date_range("2024-01-01 09:30", periods=4, tz="Europe/Oslo"),
            "small": np.float32([0.1, 0.2, 0.3, 123.45]),
            "income": [1.0, 100, 10_000, 1_000_000],
        }
    )
    _, viewer = viewed(table, kinds={"income": "log"})
    cells = viewer.ask("rows", positions=[0, 1, 3])["cells"]
    assert (cells[0], cells[3]) == (["11.81", "123456.78", "100.3"], ["0.1", "0.2", "123.45"])
    legends = [viewer.ask("colouring", key=key) for key in range(5)]
    ends = [(legend["labels"][0], legend["labels"][-1]) for legend in legends]
    assert ends[:2] == [("11.81", "123500"), ("30 min", "3 d")]
    assert ends[2] == ("2024-01-01T08:30:00 UTC", "2024-01-04T08:30:00 UTC")
    assert (list(legends[4]["codes"]), ends[4]) == ([0, 10, 21, 31], ("1", "1000000"))
    scale = viewer.ask("axis", column=1)["scale"]
    assert (scale["unit"], scale["low"] + 2 * scale["halfSpan"]) == (" d", pytest.approx(3))


def test_a_pairs_columns_add_up_however_many_they_are(viewed):
    _, viewer = viewed(np.random.default_rng(0).random((20, 45)))
    viewer.at_rest()
    columns = viewer.ask("explain", a=0, b=1)["columns"]
    assert columns[-1][0] == "15 other columns"
    assert sum(share for _, share, _ in columns) == pytest.approx(1)


def test_a_long_curve_is_exact_where_a_short_run_lies_beside_it(opened, penguins):
    widget = opened(penguins[::8], refine=False, generations=2_000)
    best = widget.result.history["best"].to_numpy(np.float32)
    widget.change(refine=True, generations=None)
    (earlier,) = widget._earlier
    np.testing.assert_array_equal(curve_of(earlier["curve"])[:40, 1], best[:40])


def test_a_curve_holds_one_fitness_and_a_steered_run_says_so(opened, penguins):
    widget = opened(penguins[::4], generations=4, changes=[(2, {"fitness": "sstress"})])
    assert len(widget.result.history) > 4
    wait_until(lambda: not widget.running)
    assert (widget._frame["fitness"], curve_of(widget._frame["curve"])[0, 0]) == ("SSTRESS", 3)
    widget.generation = 2
    wait_until(lambda: widget._frame["number"] == 2)
    assert widget._frame["fitness"] == "STRESS"
    widget.reset()
    assert [run["label"] for run in widget._earlier] == ["changed at 2"]


def test_pause_stops_at_the_screen_even_after_the_result_was_read(viewed, penguins):
    widget, _ = viewed(penguins, speed=0.1)
    widget.run()
    assert len(widget.result.history) == 13
    widget.pause()
    assert widget.generation < 3


def test_the_first_comparison_times_a_run_that_loads_nothing():
    code = """
import mdswidget as mw
from mdswidget import comparison
runs, run = [], comparison._run
comparison._run = lambda *given: (runs.append(0) or run(*given)[0], len(runs))
for _ in range(2):
    print(mw.compare(mw.datasets.load("cars"), ["agp"]).scores["seconds"].item())"""
    assert output_of(code).split() == ["2", "3"]


def test_an_exported_page_holds_the_groups_whatever_its_colour(viewed, penguins):
    widget, viewer = viewed(penguins, label="species")
    widget.selected = [0]
    widget.name_selection("my first bird")
    viewer.at_rest()
    assert b"my first bird" in bytes(viewer.ask("html"))


def test_copied_code_names_a_variable_only_if_it_is_that_very_table():
    code = """
from IPython import InteractiveShell
import mdswidget as mw
names = InteractiveShell.instance().user_ns
names["table"] = table = mw.datasets.load("cars")
whole, part = (mw.MDSWidget(t, autorun=False) for t in (table, table.head(100)))
print(part.code().splitlines()[-2])
for _ in range(2):
    print(whole.code().splitlines()[-1])
    table.iloc[0, 1] = 99"""
    assert output_of(code).splitlines() == [
        "# your_table stands for the table that the widget was given.",
        "result = mw.embed(table, until=0)",
        "result = mw.embed(your_table, until=0)",
    ]


def test_copied_code_reads_a_file_as_its_question_was_answered(viewed, tmp_path):
    path = tmp_path / "visits.csv"
    path.write_text(
        "day,n\n" + "".join(f"0{n % 5 + 1}/0{n % 3 + 6}/2024,{n % 4}\n" for n in range(9))
    )
    widget, viewer = viewed(path)
    viewer.command("answer", remedy=widget._notice["answers"].index("Day first"))
    widget.selected = range(6)
    widget.map_selected()
    assert_same_map(replayed(widget, None), widget.result)


def test_the_widget_says_that_it_took_a_matrix_as_distances(opened):
    assert opened(mw.datasets.load("cities"), autorun=False).metric == "precomputed"


@pytest.mark.parametrize(("first_pair", "offered"), [(1.0, True), (np.nan, False)])
def test_group_size_is_offered_only_where_there_are_groups(opened, first_pair, offered):
    distances = np.abs(np.subtract.outer(np.arange(30.0), np.arange(30.0)))
    distances[0, 1] = distances[1, 0] = first_pair
    widget = opened(distances, metric="precomputed", method="agpg", autorun=False)
    applies = {field["option"]: field["applies"] for field in widget._controls["fields"]}
    assert applies["group_size"] == offered


def test_a_group_counts_its_rows_on_the_map(opened, penguins):
    widget = opened(penguins.head(30), autorun=False)
    widget.groups = ["small"] * 5 + ["large"] * 25
    widget.select(range(8))
    widget.drop_selected()
    assert widget._data["groups"] == [("large", 22), ("small", 0)]
    widget.undo()
    assert widget._data["groups"] == [("large", 25), ("small", 5)]


@pytest.mark.parametrize(
    ("names", "wanted"),
    [(["a", None, np.nan, "d"], ["a", "", "", "d"]), (np.True_, ["0", "1", "2", "3"])],
)
def test_points_are_named_as_in_a_chart(opened, names, wanted):
    widget = opened(pd.DataFrame({"x": [0.5, 1.5, 4, 9]}), names=names, autorun=False)
    assert widget._data["names"] == wanted
