"""Matrices in files, as programs and people save them."""

import csv
import gzip
import itertools
import textwrap

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import mdswidget as mw
from mdswidget._util import limits
from tests.matrices.known import IDS, PARTS, as_pairs, assert_reads_as, ponds

QUOTED = {"quoting": csv.QUOTE_NONNUMERIC}
WRITERS = {
    "pandas": lambda m: m.to_csv(),
    "titled ids": lambda m: m.to_csv(index_label="pond"),
    "QIIME": lambda m: m.to_csv(sep="\t"),
    "write.csv": lambda m: m.rename(index=str, columns=str).to_csv(na_rep="NA", **QUOTED),
    "write.csv2": lambda m: m.to_csv(sep=";", decimal=",", na_rep="NA"),
    "write.table": lambda m: m.to_csv(sep=" ", na_rep="NA", index_label=False),
    "write.table with tabs": lambda m: m.to_csv(sep="\t", index_label=False),
    "printed": lambda m: m.to_string(na_rep="-"),
    "no header": lambda m: m.to_csv(header=False),
    "trailing commas": lambda m: m.to_csv(lineterminator="\n").replace("\n", ",\r\n"),
    "title and caption": lambda m: f"Ponds, in km\n\n{m.to_csv()}\nTable 2. By road, from 3 maps\n",
}


def ragged(matrix, part, *, names=True, separator="\t"):
    kept = PARTS[part](len(matrix))
    return [
        separator.join([str(name)] * names + [f"{cell:.4f}" for cell in cells[keep]])
        for name, cells, keep in zip(matrix.index, matrix.to_numpy(), kept, strict=True)
    ]


@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize("writer", WRITERS)
def test_a_square_or_a_triangle_with_ids(written, writer, ids):
    for size, part in itertools.product([4, 7], PARTS):
        matrix = ponds(
            size, ids if ids != "codes" or size > 6 or writer != "no header" else "names"
        )
        assert_reads_as(written(WRITERS[writer](matrix.where(PARTS[part](size)))), matrix)


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("ids", ["names", "numbers", "from one"])
def test_a_tiny_matrix_is_no_list_of_pairs(written, ids, size):
    for writer in "pandas", "write.csv", "write.table":
        assert_reads_as(written(WRITERS[writer](ponds(size, ids))), ponds(size, ids))


@pytest.mark.parametrize("ids", ["names", "numbers", "from zero"])
@pytest.mark.parametrize("size", [3, 4, 7])
def test_ids_in_the_header_alone(written, ids, size):
    assert_reads_as(written(ponds(size, ids).to_csv(index=False)), ponds(size, ids))


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("size", [3, 4, 5, 8])
def test_numbers_alone(written, part, size):
    for matrix in ponds(size), ponds(size).round():
        padded = matrix.where(PARTS[part](size))
        for gap in "", "nan":
            path = written(padded.to_csv(header=False, index=False, na_rep=gap))
            assert_reads_as(path, matrix, named=False)
        for separator in "\t, ":
            lines = ragged(matrix, part, names=False, separator=separator)
            assert_reads_as(written("\n".join(lines)), matrix, named=False)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("ids", ["names", "numbers"])
def test_lines_that_end_where_the_triangle_does(written, part, ids):
    matrix = ponds(ids=ids)
    for separator in "\t, ":
        lines = ragged(matrix, part, separator=separator)
        assert_reads_as(written("\n".join(lines)), matrix)
        header = separator.join(["", *map(str, matrix.index)])
        assert_reads_as(written("\n".join([header, *lines])), matrix)


def test_a_triangle_as_r_prints_it(written):
    for matrix in ponds(), ponds(ids="from one"):
        lower = matrix.where(PARTS["strictly lower"](7)).iloc[1:, :-1]
        for text in lower.to_string(na_rep=""), lower.to_csv(), lower.T.to_csv():
            assert_reads_as(written(text), matrix)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("ids", ["names", "numbers", "codes"])
def test_phylip(written, part, ids):
    matrix = ponds(9, ids)
    lines = ragged(matrix, part, separator=" ")
    wrapped = [textwrap.fill(line, 30, subsequent_indent=" ") for line in lines]
    for rows in ragged(matrix, part), lines, wrapped:
        path = written("\n".join(["    9", *rows]))
        assert_reads_as(path, matrix)
    assert np.array_equal(mw.distances(path), matrix)


@pytest.mark.parametrize("part", ["square", "lower", "strictly lower"])
@pytest.mark.parametrize(
    "names",
    [["Pop 1", "Pop 2", "E. coli", "Pop 4"], ["Chimpanzee", "Orangutans", "A. thalian", "Rat"]],
)
def test_phylip_names_fill_ten_letters(written, part, names):
    matrix = ponds(4).set_axis(names)
    numbers = ragged(matrix, part, names=False, separator=" ")
    lines = [f"{name:10}{cells}" for name, cells in zip(names, numbers, strict=True)]
    assert_reads_as(written("\n".join(["4", *lines])), matrix)


@pytest.mark.parametrize(("part", "word"), [("lower", "LowerLeft"), ("upper", "UpperRight")])
def test_mega(written, part, word):
    matrix = ponds()
    numbers = ragged(matrix, f"strictly {part}", names=False, separator="  ")
    lines = [
        f"#mega\n!Title: Ponds [2];\n!Format DataType=Distance DataFormat={word} NTaxa=7;",
        "!Description\n  No. of Taxa : 7\n  d : Estimate\n;\n",
        *(f"[{at}] #{name} {{north}}" for at, name in enumerate(matrix.index, 1)),
        "\n[   1   2   3   4   5   6   7 ]",
        *(f"[{at}]  {cells}" for at, cells in enumerate(numbers, 1)),
    ]
    assert_reads_as(written("\n".join(lines), "ponds.meg"), matrix)
    with pytest.raises(ValueError, match="21 pairs, but holds 22"):
        mw.read_matrix(written("\n".join([*lines, "1"])))


@pytest.mark.parametrize("part", ["square", "lower", "strictly lower", "zeros above"])
def test_plink_has_its_ids_in_another_file(written, tmp_path, part):
    matrix = ponds().round()
    saved = matrix * np.tri(7) if part == "zeros above" else matrix
    lines = ragged(saved, part.replace("zeros above", "square"), names=False)
    text = "\n".join(filter(None, lines)).replace(".0000", "")
    (tmp_path / "plink.dist.gz").write_bytes(gzip.compress(text.encode()))
    written("".join(f"0\t{name}\n" for name in matrix.index), "plink.dist.id")
    for path in written(text, "plink.dist"), tmp_path / "plink.dist.gz":
        assert_reads_as(path, matrix)
    written("#FID\tIID\n" + "".join(f"{name}\t1\n" for name in matrix.index), "plink.dist.id")
    assert mw.embed(path, generations=0).coords.index[0] == "Mill 1"
    written("0 a\n0 b\n", "plink.dist.id")
    with pytest.raises(ValueError, match=r"\.id file beside it names 2"):
        mw.read_matrix(path)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("ids", ["names", "numbers"])
def test_a_sheet(tmp_path, part, ids):
    matrix = ponds(ids=ids)
    with pd.ExcelWriter(tmp_path / "ponds.xlsx") as book:
        matrix.where(PARTS[part](7)).to_excel(book, sheet_name="km", startrow=2, startcol=1)
        book.sheets["km"]["A1"] = "Ponds"
    assert_reads_as(tmp_path / "ponds.xlsx", matrix)
    assert np.array_equal(mw.distances(tmp_path / "ponds.xlsx"), matrix)


@pytest.mark.parametrize("ids", ["names", "from one", "from zero", "codes"])
@pytest.mark.parametrize("part", ["square", "strictly lower", "strictly upper"])
@pytest.mark.parametrize("size", [3, 4, 7])
def test_a_list_of_pairs(written, part, ids, size):
    matrix = ponds(size, ids)
    pairs = as_pairs(matrix, part)
    texts = [pairs.to_csv(index=False), pairs.to_csv(), pairs.to_csv(sep=";", decimal=",")]
    for text in *texts, pairs.to_csv(sep=" ", header=False, index=False):
        assert_reads_as(written(text), matrix)


def test_other_files(written, tmp_path):
    matrix = ponds()
    matrix.to_parquet(tmp_path / "ponds.parquet")
    as_pairs(matrix).to_excel(tmp_path / "pairs.xlsx", index=False)
    for name in "ponds.parquet", "pairs.xlsx":
        assert_reads_as(tmp_path / name, matrix)
    assert_reads_as(written(matrix.to_csv(sep="\t"), encoding="utf-16"), matrix)
    for separator in "\n,":
        condensed = separator.join(map(str, squareform(matrix)))
        assert_reads_as(written(condensed), matrix, named=False)


@pytest.mark.parametrize(
    "writer", ["pandas", "write.csv", "write.csv2", "write.table", "no header"]
)
@pytest.mark.parametrize("size", [3, 4, 9])
def test_a_condensed_vector_with_row_numbers(written, writer, size):
    matrix = ponds(size, "numbers")
    column = pd.DataFrame({"x": squareform(matrix)})
    for numbered in column, column.set_axis(column.index + 1):
        assert_reads_as(written(WRITERS[writer](numbered)), matrix, named=False)
        for in_memory in numbered, numbered.reset_index():
            assert_reads_as(in_memory, matrix, named=False)
    with pytest.raises(ValueError, match="must be a square"):  # Its order is lost.
        mw.read_matrix(written(WRITERS[writer](column[::-1])))


def test_pairs_that_r_wrote_after_dropping_some_rows(written):
    matrix = ponds(7, "from one")
    pairs = as_pairs(matrix)
    pairs = pairs.set_axis((2 * np.arange(len(pairs)) + 2).astype(str))
    assert_reads_as(written(pairs.to_csv(sep=" ", index_label=False, **QUOTED)), matrix)


def test_numbers_with_marks_and_units(written):
    matrix = (ponds() * 100).round()
    assert_reads_as(written(matrix.map("{:,.0f} km".format).to_csv()), matrix)
    dotted = matrix.map(lambda cell: f"{cell:,.0f}".replace(",", "."))
    with pytest.raises(ValueError, match=r"two ways.*decimal="):
        mw.read_matrix(written(dotted.to_csv(sep=";")))


@pytest.mark.parametrize("writer", ["pandas", "no header", "write.table", "title and caption"])
@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("ids", ["names", "from one"])
def test_a_file_needs_no_metric(written, writer, part, ids):
    matrix = ponds(ids=ids)
    for text in WRITERS[writer](matrix.where(PARTS[part](7))), "\n".join(ragged(matrix, part)):
        assert np.array_equal(mw.distances(written(text)), matrix)


def lines_of(part="square", header=True):
    return ponds().where(PARTS[part](7)).to_csv(header=header).splitlines()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "empty"),
        (["a,b,c,d,e", "v,w,x,y,z"], "no row of distances"),
        (lines_of()[:-2], "5 rows and 7 columns"),
        ([*lines_of()[:3], "Deer,1,2", *lines_of()[4:]], "line 4 has 3 cells"),
        ([*lines_of("lower", False)[:-1], "Heron,1,2,far,4,5,6,0"], "line 7 holds 'far'"),
        (["Mill,0,far,2,3,4,5,6", *lines_of(header=False)[1:]], "line 1 holds 'far'"),
        (["8", *ragged(ponds(), "lower")], "PHYLIP file of 8 rows"),
        (["a b 1 0.5 7/9", "a c 1 0.5 7/9", "b c 1 0.5 7/9"], "three columns"),
        ([str(limits.MATRIX_ROWS + 1), "a", "b 1"], "limited to 20,000"),
        (["a,1,2,3,4,5"] * (limits.MATRIX_ROWS + 300), "limited to 20,000"),
    ],
)
def test_what_cannot_be_read_is_named(written, lines, cause):
    with pytest.raises(ValueError, match=cause):
        mw.read_matrix(written("\n".join(lines)))


def test_a_triangle_past_the_limit_is_refused_before_its_text_is_held(written, monkeypatch):
    monkeypatch.setattr(limits, "MATRIX_ROWS", 300)
    monkeypatch.setattr(limits, "COLUMNS", 300)
    monkeypatch.setattr("mdswidget.table.files.sizes._BLOCK", 2**16)
    path = written("\n".join(",".join(["1"] * count) for count in range(1, 480)))
    with pytest.raises(ValueError, match="the file has more"):
        mw.read_matrix(path)
