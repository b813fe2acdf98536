"""A file is read correctly, or the error names the cause, the line and the fix."""

import gzip
import re
import subprocess
import sys
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lecturelib as ll
from lecturelib._utils import sheets
from lecturelib.datasets import TableWarning
from lecturelib.datasets.reading.source import SAMPLE_CHARACTERS
from lecturelib.errors import LecturelibError

HOUSES_CSV = "size,town,price\n1.5,Ayr,10\n2.25,Bath,20\n-3,Ayr,30\n"
SHOPS_CSV = "id,shop,staff,price\n1,North,1,2\n2,South,3,5\n3,North,4,8\n"
STUDENTS_CSV = "name,hours,price\nAnn,2,50\nMax,4,61\nCy,9,90\nDi,6,70\n"
ROWS_BEYOND_SAMPLE = SAMPLE_CHARACTERS // 4
ignore_table_warnings = pytest.mark.filterwarnings("ignore::lecturelib.datasets.TableWarning")


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_text(content, target="price", reader=ll.datasets.read_table, **options):
    Path("table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return reader("table.csv", target, **options)


def read_workbook(worksheets, **options):
    workbook = openpyxl.Workbook()
    for name, rows in worksheets.items():
        worksheet = workbook.create_sheet(name)
        for row in rows:
            worksheet.append(row)
    workbook.save("table.xlsx")
    return ll.datasets.read_table("table.xlsx", "price", **options)


def make_csv(*cells, delimiter=","):
    """Return a table whose column x has these cells."""
    rows = [("x", "n", "price"), *((cell, i % 2, 7 * i % 5) for i, cell in enumerate(cells))]
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def run_suggested_call(error):
    return eval(str(error).splitlines()[-1])


@pytest.mark.parametrize(
    "text",
    [
        HOUSES_CSV,
        HOUSES_CSV.rstrip(),
        HOUSES_CSV.replace(",", ";").replace(".", ","),
        HOUSES_CSV.replace(",", "\t"),
        HOUSES_CSV.replace(",", " | "),
        HOUSES_CSV.replace("\n", "\r"),
        HOUSES_CSV.replace("\n", ",,\n"),
        HOUSES_CSV.replace("0\n", "0,\n"),
        HOUSES_CSV + ",,,,,\n",
        HOUSES_CSV.replace("Bath", '"Bath\n3, High St"'),
        "\ufeff" + HOUSES_CSV.replace("size", '"size"'),
        "\ufeffHouse prices, 2026\r\n\r\n" + HOUSES_CSV.replace("\n", "\r\n,,\r\n"),
        HOUSES_CSV.replace("Ayr", "Ayr\0", 1),
        "Price\n" + HOUSES_CSV + "\n  \n",
        HOUSES_CSV.replace("price", " PRICE ").replace("-3,Ayr", "−3, ayr"),
        HOUSES_CSV.replace("Bath", '"Bath,\nSomerset, England"'),
        ",size,town,price\n0,1.5,Ayr,10\n1,2.25,Bath,20\n2,-3,Ayr,30\n",
        '"size" "town" "price"\n1.5 "Ayr" 10\n 2.25  "Bath Spa" 20 \n\n-3 "Ayr" 30\n',
        '"size" "town" "price"\n"1" 1.5 "Ayr" 10\n"2" 2.25 "Bath" 20\n"3" -3 "Ayr" 30\n',
        'size\ttown\tprice\n1.5   "Ayr"\t10\n2.25  "Bath Spa"\t20\n-3    "Ayr"\t30\n',
        "floor size\ttown\tprice\n1.5\tAyr Bay\t10\n2.25\tBath Spa\t20\n-3\tAyr Bay\t30\n",
    ],
)
def test_layout_variants_give_the_same_table(text):
    table = read_text(text)
    assert table.X.tolist() == [[1.5, 0], [2.25, 1], [-3, 0]] and table.t.tolist() == [10, 20, 30]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_encoding_argument_decodes_file(encoding):
    table = read_text(HOUSES_CSV.replace("Bath", "Malmö").encode(encoding), encoding=encoding)
    assert table.feature_names == ["size", "town=Malmö"] and table.t.tolist() == [10, 20, 30]


@pytest.mark.parametrize(
    "text, prices",
    [
        ("area\tprice\n1,5\t2.750\n2,25\t800\n", [2750, 800]),
        ("area;price\n1.5;2.750\n2.25;800\n", [2.75, 800]),
        ('area,price\n"1,5",2.750\n"2,25",800\n', [2750, 800]),
        ('area,price\n1.5,"2,750"\n2,800\n', [2750, 800]),
        ("area,price\n1,2.750\n2,8.125\n", [2.75, 8.125]),
        ("area;price\n1;1 234,5\n2;1.234.567\n", [1234.5, 1234567]),
        ('area,price\n1,"12,34,567"\n2,1e3\n', [1234567, 1000]),
        ("area;price\n1,5;2.25\n2,5;8\n", [2.25, 8]),
        ("day;area;price\n12.03;1,5;1.250\n15.03;2;980\n", [1250, 980]),
    ],
)
def test_decimal_mark_is_inferred_from_unambiguous_columns(text, prices):
    assert read_text(text).t.tolist() == prices


@pytest.mark.parametrize("delimiter", ";\t,")
@pytest.mark.parametrize(
    "cells, features",
    [
        (("01.03", "15.03"), ["n"]),
        (("12.03", "15.03"), None),
        (("1.3", "14.30"), ["n"]),
        (("8.30", "10.15"), ["n"]),
        (("8.30", "10.15"), None),
    ],
)
def test_dates_and_unselected_columns_do_not_establish_decimal_mark(delimiter, cells, features):
    text = "day,n,price\n{},1,1.250\n{},2,980\n".format(*cells).replace(",", delimiter)
    with pytest.raises(LecturelibError, match="'1.250' on line 2 could be 1.25 or 1250"):
        read_text(text, features=features)
    assert read_text(text, features=["n"], decimal=",").t.tolist() == [1250, 980]


@pytest.mark.parametrize(
    "repeated_row, last_row, options, expected",
    [
        ("1,2.750\n", '"1,5",8.125\n', {"decimal": ","}, [2750, 8125]),
        ("1.5,7\n", '1.5,"2,750"\n', {}, [7, 2750]),
        ("1,7\n", "1,0.5\n", {}, [7, 0.5]),
    ],
)
def test_rows_beyond_the_sample_are_parsed(repeated_row, last_row, options, expected):
    text = "area,price\n" + repeated_row * 2 * ROWS_BEYOND_SAMPLE + last_row
    assert read_text(text, **options).t[[0, -1]].tolist() == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["Ground", "1st", "2nd"],
        ["4th", "5th", "6th"],
        ["18-25", "26–40", "65+"],
        ["under 18", "18 to 64", "65 and over"],
        ["$0-$999", "$1000-$4999", "$5000+"],
        ["A-", "B+", "(none)"],
        ["Q1", "Q2", "Q4"],
        ["Jan", "Feb", "#hash"],
        ["Market 1", "Market 2", "Market 3"],
        ["Year 9", "Year 10", "Year 11"],
        ["TRUE", "FALSE", "None"],
        ["Good", "Poor", "Average"],
    ],
)
def test_labels_ranks_and_ranges_are_categories(cells):
    assert sorted(read_text(make_csv(*cells * 3)).categories["x"]) == sorted(cells)


@pytest.mark.parametrize("template", ["¥{}", "{} €", "{}%", "${}.00"])
def test_unit_sign_is_removed_with_warning(template):
    with pytest.warns(TableWarning, match="in 'x', read the numbers without the . sign"):
        table = read_text(make_csv(*map(template.format, (40, 75, 40))))
    assert table["x"].tolist() == [40, 75, 40]


@pytest.mark.parametrize("template", ["({})", "{}-"])
def test_accounting_negatives_are_read_with_warning(template):
    with pytest.warns(TableWarning, match="as negative numbers"):
        table = read_text(make_csv(template.format(1.5), 3, template.format(2)))
    assert table["x"].tolist() == [-1.5, 3, -2]


@pytest.mark.parametrize(
    "cells",
    [
        ("40,-", "55,50", "1.250,-"),
        ("40.-", "55.50", "1'250.–"),
        ("€ 40,-", "€ 55,50", "€ 1.250,--"),
        ("40,- €", "55,50 €", "1250,- €"),
    ],
)
@ignore_table_warnings
def test_dash_after_decimal_mark_is_a_whole_amount(cells):
    assert read_text(make_csv(*cells, delimiter=";"))["x"].tolist() == [40, 55.5, 1250]


@pytest.mark.parametrize("cell", ["#DIV/0!", "#REF!", "#NAME?", "#NV", "#¡VALOR!", "Err:502"])
def test_spreadsheet_error_is_a_missing_value(cell):
    for invalid_value in ("yes", 5):
        with pytest.raises(LecturelibError, match="'x' is missing in 1 of 3 rows, on line 3"):
            read_text(make_csv(invalid_value, cell, invalid_value))


@pytest.mark.parametrize(
    "cells, marker",
    [
        (["1200.5", "-999", "7"], -999),
        (["1200.5", "-999.0", "7"], "-999"),
        (["1,200.5", "-999.00", "7"], -999),
        (["1.200,5", "-999,0", "7"], -999),
        (["1,200.5", "-999", "7"], -999.0),
        (["1,200.5", "-9,999", "7"], -9999),
        (["$1,200.50", "($999)", "$7"], -999),
    ],
)
def test_numeric_missing_marker_matches_by_value(cells, marker):
    text = make_csv(*cells, delimiter=";")
    with pytest.raises(LecturelibError, match="'x' is missing in 1 of 3 rows, on line 3"):
        read_text(text, missing=[marker])
    with pytest.warns(TableWarning):
        table = read_text(text, missing=[marker], drop_incomplete=True)
    assert table["x"].tolist() == [1200.5, 7]


COLUMN_ERRORS = [
    (make_csv(1, "NA", 3), "'x' is missing in 1 of 3 rows, on line 3"),
    (make_csv(1, ".", 3, "."), "'x' is missing in 2 of 4 rows"),
    (make_csv(1, "absent", 3, "absent"), "text is in 2 of 4 rows, such as 'absent' on line 3"),
    (make_csv(1, *["absent"] * 5), "text is in 5 of 6 rows"),
    (make_csv(1, "2.2.5", 3), "'2.2.5' on line 3"),
    (make_csv(1, "inf", 3), "'inf' on line 3"),
    (make_csv(1, "1e999", 3), "'1e999' on line 3"),
    (make_csv(1, 2, "3+"), r"'3\+' on line 4"),
    (make_csv(*[1] * ROWS_BEYOND_SAMPLE, "oops"), f"'oops' on line {ROWS_BEYOND_SAMPLE + 2}"),
    (make_csv('"1,234"', 5), "could be 1234 or 1.234"),
    (make_csv("1.250", 950), "could be 1.25 or 1250"),
    (make_csv("1.251", "2.125", delimiter="\t"), "could be 1.251 or 1251"),
    (make_csv("1.5", "2,5", delimiter=";"), "mixes decimal points and commas"),
    (make_csv("5 kg", "7 kg", "5 kg"), "numbers with units, such as '5 kg' on line 2"),
    (make_csv("$5", "€7", "$5"), "numbers with units"),
    *(
        (make_csv(*map(template.format, (40, 75, 40))), f"units, such as '{template.format(40)}'")
        for template in ("kr {}", "kr. {}", "Rs {}", "R{}", "zł {}.-", "{} kr", "USD{}")
    ),
    (make_csv("2026-01-05", "2026-01-06"), "dates"),
    (make_csv("15.03", "01.04"), "dates or times, such as '01.04' on line 3"),
    (make_csv("08.30", "10.45"), "dates or times, such as '08.30' on line 2"),
    (make_csv("09.2026", "10.2026"), "dates or times, such as '09.2026' on line 2"),
    (make_csv(*["Jan-26", "Feb-26"] * 2), "dates, .* 'Jan-26' on line 2"),
    (make_csv(*["March 5", "March 6"] * 2), "dates, .* 'March 5' on line 2"),
    (make_csv("kr 40", "kr 41", "kr 42"), "with units, such as 'kr 40' on line 2"),
    (make_csv("1.250 €", "2.100 €"), "'1.250 €' on line 2 could be 1.25 or 1250"),
    (make_csv("Ayr", '""""', "Bath"), "ditto mark '\"' on line 3"),
    (make_csv(4, "〃", 5), "ditto mark '〃' on line 3"),
    (make_csv(*(a + b for a in "ABCD" for b in "aeiouyz")), "28 distinct values in 28 rows"),
    (make_csv(*[a + b for a in "ABCDE" for b in "aeiouyz"] * 3), "35 distinct values, too many"),
    (make_csv("EU", "NA", "EU"), "If a marker such as NA is a category"),
    (make_csv("", "", ""), "missing in 3 of 3"),
    (HOUSES_CSV + "NA,NA,NA\n", "'size' is missing in 1 of 4"),
    (HOUSES_CSV.replace("Bath", '"Bath\nSpa"').replace("-3", "\nx"), "'x' on line 6"),
]


@pytest.mark.parametrize("text, cause", COLUMN_ERRORS, ids=[cause for _, cause in COLUMN_ERRORS])
@ignore_table_warnings
def test_column_error_names_cause_and_suggests_working_call(text, cause):
    with pytest.raises(LecturelibError, match=cause) as exception_info:
        read_text(text)
    assert len(run_suggested_call(exception_info.value).t)


def make_irregular_csv():
    row_indexes = np.arange(40)
    columns = {
        "name": [f"{chr(65 + i % 26)}{'a' * i}" for i in row_indexes],
        "age": np.where(row_indexes % 10, row_indexes, np.nan),
        "notes": np.where(row_indexes % 9, "", "late"),
        "mark": np.where(row_indexes % 7, row_indexes.astype(str), "absent"),
        "rooms": np.array(["1", "2", "3+"])[row_indexes % 3],
        "fine": row_indexes % 4,
        "price": row_indexes,
    }
    return pd.DataFrame(columns).to_csv(index=False)


@ignore_table_warnings
def test_one_error_lists_every_column():
    with pytest.raises(LecturelibError, match="5 columns need a decision") as exception_info:
        read_text(make_irregular_csv())
    table = run_suggested_call(exception_info.value)
    assert table.feature_names == ["age", "mark", "rooms=2", "rooms=3+", "fine"]
    assert table.t.tolist() == [i for i in range(40) if i % 10 and i % 7]


def test_read_dataframe_keeps_missing_values_and_indexes_by_group():
    with pytest.raises(LecturelibError, match="3 columns need a decision") as exception_info:
        read_text(make_irregular_csv(), reader=ll.datasets.read_dataframe, exclude="fine")
    frame = run_suggested_call(exception_info.value)
    assert frame.isna().sum().to_dict() == {
        "age": 4,
        "notes": 35,
        "mark": 6,
        "rooms": 0,
        "price": 0,
    }
    frame = read_text(STUDENTS_CSV, "hours", ll.datasets.read_dataframe, group="NAME")
    assert list(frame.index) == ["Ann", "Max", "Cy", "Di"] and list(frame) == ["price", "hours"]


def test_dropped_rows_are_reported():
    text = make_csv(*["", "", "late", "early"] * 5)
    with pytest.warns(TableWarning, match="(?s)10 of 20 rows.*'x' is missing in 10.*features="):
        assert len(read_text(text, drop_incomplete=True).t) == 10
    assert len(read_text(text, features=["n"], drop_incomplete=True).t) == 20
    with pytest.warns(TableWarning, match="repeated header on line 5"):
        assert read_text(HOUSES_CSV + "\ufeff" + HOUSES_CSV).t.tolist() == [10, 20, 30] * 2


@pytest.mark.parametrize("row", [",Cork,40\n", "Source: census,,\n"])
def test_text_in_dropped_rows_is_ignored(row):
    with pytest.warns(TableWarning, match="1 of 4 rows"):
        table = read_text(HOUSES_CSV + row, drop_incomplete=True)
    assert table.categories == {"town": ("Ayr", "Bath")} and table["size"][0] == 1.5


def test_arguments_override_inference():
    assert read_text(make_csv("EU", "NA", "EU"), categories="x")["x=NA"].tolist() == [0, 1, 0]
    assert read_text(make_csv(3, 1, 3), categories=["x"])["x=3"].tolist() == [1, 0, 1]
    assert read_text(make_csv('"1,234"', 5), decimal=".")["x"][0] == 1234
    assert read_text(make_csv("1.234", 5), decimal=",")["x"][0] == 1234
    assert len(read_text(make_csv("BP", "Esso", "Total"), categories=["x"]).t) == 3
    assert len(read_text(make_csv("BP", "Esso", "Total"), features="n", categories="x").t) == 3
    assert read_text(HOUSES_CSV, features="SIZE").feature_names == ["size"]
    assert read_text(HOUSES_CSV, "town").t.tolist() == ["Ayr", "Bath", "Ayr"]


@pytest.mark.parametrize(
    "text, cause",
    [
        (SHOPS_CSV + ",Total,8,15\n", "line 5: the 'Total' row"),
        (SHOPS_CSV + "Average,,2.7,5\n", "line 5: the 'Average' row"),
        (SHOPS_CSV + "4,Town total,8,15\n" + "5,South,1,1\n" * 4, "line 5: the 'Town total' row"),
        (SHOPS_CSV.replace("1,N", "0,TOTAL,8,15\n1,N"), "line 2: the 'TOTAL' row"),
        (SHOPS_CSV + ",,8,15\n", "line 5: this row is the sum"),
        (STUDENTS_CSV + "Class average,5.3,68\n", "line 6: the 'Class average' row"),
        (
            STUDENTS_CSV + "Class average,5.3,68\n" + "Ed,1,1\n" * 30,
            "line 6: the 'Class average' row",
        ),
        (
            STUDENTS_CSV + "\nAverage,5,68\nMin,2,50\nMax,9,90\nSD,3,17\n",
            "line 7: the 'Average' row",
        ),
        (STUDENTS_CSV + "Highest,9,90\nLowest,2,50\n", "line 6: the 'Highest' row"),
        (STUDENTS_CSV + "Durchschnitt,5.25,67.75\n", "line 6: this row is the mean"),
        (STUDENTS_CSV + "Std dev,3.0,16.9\n", "line 6: the 'Std dev' row"),
        (STUDENTS_CSV + "STDEV.P,2.59,14.67\n", "line 6: the 'STDEV.P' row"),
        (STUDENTS_CSV + "Variance,8.92,286.92\n", "line 6: the 'Variance' row"),
        (STUDENTS_CSV + "Count,4,4\n", "line 6: the 'Count' row"),
        (STUDENTS_CSV + "Summe,21,271\nMittelwert,5.25,67.75\n", "line 6: this row is the sum"),
        (STUDENTS_CSV + "Mittelwert,5.25,67.75\nSumme,21,271\n", "line 7: this row is the sum"),
        (STUDENTS_CSV + ",21,271\n" + "Source: ONS,,\n" * 4, "line 6: this row is the sum"),
        (STUDENTS_CSV + ",21,271\n,Source: ONS,\n", "line 6: this row is the sum"),
        (STUDENTS_CSV + ",5.25,67.75\nSource: ONS,,\n", "line 6: this row is the mean"),
        (STUDENTS_CSV.removeprefix("name") + "Total,21,271\n", "example, change its label"),
        (STUDENTS_CSV.replace("Ann", "Mean,5.3,67.8\nAnn"), "line 2: the 'Mean' row"),
    ],
)
def test_summary_row_in_unselected_column_is_rejected(text, cause):
    with pytest.raises(LecturelibError, match=cause):
        read_text(text, features=["staff" if "staff" in text else "hours"], drop_incomplete=True)


def test_names_and_ratings_are_not_summary_rows():
    rng = np.random.default_rng(0)
    for _ in range(20):
        frame = pd.DataFrame(rng.integers(1, 100, (25, 2)), columns=["hours", "price"])
        frame["rating"] = rng.permutation(["Low", "Average", "High", "Highest", "Lowest"] * 5)
        frame["name"] = rng.permutation(["Max", "Min", *"abcdefghijklmnopqrstuvw"])
        assert len(read_text(frame.to_csv(), features=["hours", "rating"]).t) == 25


FILE_ERRORS = [
    ("x,price,n\n900,3,a\n1,200,4,\n800,5,b\n", {}, "line 3: .* more cells .* '1,200,4,'"),
    ("x,price,n\n900,3,a,\n1,200,4,,\n800,5,b,\n", {}, "line 3: .* more cells .* '1,200,4,,'"),
    (HOUSES_CSV + "1,Ayr,1\n" * ROWS_BEYOND_SAMPLE + '1,5,Ayr,""', {}, "more cells .* '1,5,Ayr,'"),
    ('x,price,n,m\n1,2,"Bath\n3,4,pipe 5"\n4,9,Ely\n', {"features": "x"}, "line 2: .* to line 3"),
    ('x,price,n,m\n1,2,"Bath\n3,,pipe 5",a\n4,9,Ely\n', {"features": "x"}, "line 2: a quoted"),
    (HOUSES_CSV.replace("2.25", "2,25"), {}, "line 3: there are more cells"),
    (HOUSES_CSV + "1,Ayr,1\n" * ROWS_BEYOND_SAMPLE + "1,Ayr,1,,,9\n", {}, "there are more cells"),
    (HOUSES_CSV.replace("Bath", '"Bath'), {}, 'line 3: a cell that starts with "'),
    (HOUSES_CSV.replace("Ayr", '"Ayr'), {"features": "size"}, 'line 2: a cell that starts with "'),
    (
        STUDENTS_CSV.replace("Ann", '"Ann').replace("Cy", 'Cy 5"'),
        {"features": "hours"},
        "line 2: .* 4",
    ),
    (HOUSES_CSV.replace("Bath", '"Bath').replace("Ayr,3", 'Ayr 5",3'), {}, "line 3: .* to line 4"),
    (make_csv("Bath", '"', '"', "Ayr"), {}, "line 3: a quoted cell contains the rows"),
    ("a price b\n1 2 3\n4 5\n6 7 8\n", {"features": "a"}, "line 3: there are 2 cells for 3"),
    (
        "a,price\n" + "1,2.750\n" * ROWS_BEYOND_SAMPLE + '"1,5",8.125\n',
        {},
        "'a' has decimal commas",
    ),
    (HOUSES_CSV.replace("price", "prices"), {}, "no column 'price'. Did you mean 'prices'"),
    (HOUSES_CSV.replace("price", "sale price"), {}, "no column 'price'"),
    (HOUSES_CSV, {"features": ["sise"]}, "no column 'sise'. Did you mean 'size'"),
    (HOUSES_CSV, {"features": ["size", "Price"]}, "is the target"),
    (HOUSES_CSV, {"target": ["price"]}, "target must be one name"),
    (HOUSES_CSV, {"target": None}, "target must be one name"),
    (HOUSES_CSV, {"decimal": "comma"}, "decimal must be"),
    (HOUSES_CSV, {"decimal": ","}, "'1.5' on line 2 is not a number with"),
    (HOUSES_CSV, {"encoding": "ansi-ish"}, "unknown encoding: ansi-ish"),
    (HOUSES_CSV.replace("town", "size"), {}, "2 columns named 'size'"),
    (HOUSES_CSV.replace("Bath", "Århus").encode("cp1252"), {}, "line 3: .* not UTF-8.*encoding="),
    ("price\n1\n", {}, "a column besides the target"),
    ("size,price\n", {}, "no rows"),
    ("size,price\n\n,\n", {}, "no rows"),
    ("", {}, "empty"),
]


@pytest.mark.parametrize("text, options, cause", FILE_ERRORS, ids=[row[2] for row in FILE_ERRORS])
def test_file_error_names_cause(text, options, cause):
    with pytest.raises(LecturelibError, match=cause):
        read_text(text, **options)


def test_absent_oversized_and_corrupt_files_are_rejected(monkeypatch):
    Path("corrupt.xlsx").write_text(HOUSES_CSV)
    Path("large.csv").write_text(HOUSES_CSV * 100)
    Path("large.csv.gz").write_bytes(gzip.compress(HOUSES_CSV.encode() * 100))
    monkeypatch.setattr(sheets, "MAX_FILE_BYTES", 1000)
    for filename, cause in {
        "absent.csv": "no file absent.csv in the directory",
        "corrupt.xlsx": "cannot be read as a workbook",
        "large.csv": "larger than the limit",
        "large.csv.gz": "larger than the limit",
    }.items():
        with pytest.raises(LecturelibError, match=cause):
            ll.datasets.read_table(filename, "price")


WORKSHEET_ROWS = [["Houses"], [], ["size", "sold", "price"], [1.125, True, 10], [950, False, "20"]]


def test_workbook_is_read_from_the_worksheet_with_the_target():
    table = read_workbook({"Notes": [["Read me"]], "Data": WORKSHEET_ROWS})
    assert table.X.tolist() == [[1.125, 1], [950, 0]] and table.t.tolist() == [10, 20]
    worksheets = {"2025": WORKSHEET_ROWS, "2026": [*WORKSHEET_ROWS, [3, True, 30]]}
    with pytest.raises(LecturelibError, match=r"2 worksheets .* \['2025', '2026'\] as sheet="):
        read_workbook(worksheets)
    assert len(read_workbook(worksheets, sheet="2026").t) == 3


@pytest.mark.parametrize(
    "row, cause",
    [
        ([None, True, 30], "'size' is missing in 1 of 3 rows, on line 6"),
        (["#DIV/0!", True, 30], "'size' is missing in 1 of 3 rows, on line 6"),
        ([date(2026, 3, 1), True, 30], "'2026-03-01 00:00:00' on line 6"),
        ([2, True, "1.250"], "'1.250' on line 6 could be 1.25 or 1250"),
    ],
)
def test_workbook_error_names_the_row_number(row, cause):
    with pytest.raises(LecturelibError, match=cause):
        read_workbook({"Data": [*WORKSHEET_ROWS, row]})


@pytest.mark.parametrize(
    "merged_range, size, cause",
    [
        ("A4:A5", 950, "the cells A4:A5 are merged"),
        ("A1:C1", "=1+1", "the formula in A5 has no saved value"),
    ],
)
def test_merged_cell_or_uncached_formula_in_selected_column_is_rejected(merged_range, size, cause):
    workbook = openpyxl.Workbook()
    for row in [*WORKSHEET_ROWS[:-1], [size, False, 20]]:
        workbook.active.append(row)
    workbook.active.merge_cells(merged_range)
    workbook.save("table.xlsx")
    with pytest.raises(LecturelibError, match=cause):
        ll.datasets.read_dataframe("table.xlsx", "price")
    frame = ll.datasets.read_dataframe("table.xlsx", "price", exclude=["size"])
    assert frame["price"].tolist() == [10, 20]


def test_cached_formula_values_are_read():
    read_workbook({"Data": [*WORKSHEET_ROWS, [7, True, 30], [8, True, 40]]})
    cells = {
        b"A6": b'<c r="A6"><f>1+1</f><v>2</v></c>',
        b"A7": b'<c r="A7" t="str"><f>""</f><v></v></c>',
    }
    with ZipFile("table.xlsx") as source, ZipFile("cached.xlsx", "w") as output:
        for name in source.namelist():
            xml = re.sub(
                rb'<c r="(A[67])".*?</c>', lambda match: cells[match[1]], source.read(name)
            )
            output.writestr(name, xml)
    frame = ll.datasets.read_dataframe("cached.xlsx", "price")
    np.testing.assert_array_equal(frame["size"], [1.125, 950, 2, np.nan])


def test_sheet_rejects_empty_surplus_cell_unless_every_row_has_one():
    Path("marks.csv").write_text("student,points,comment\nAnn,2,good\nBob,1,5,\n")
    with pytest.raises(LecturelibError, match="line 3: there are more cells"):
        sheets.Sheet.read("marks.csv", ["points"])
    Path("marks.csv").write_text("student,points\nAnn,2,\nBob,1,\n")
    assert sheets.Sheet.read("marks.csv", ["points"]).rows == {2: ["Ann", "2"], 3: ["Bob", "1"]}


def test_decimal_argument_affects_only_text_cells_of_a_workbook():
    table = read_workbook({"Data": [*WORKSHEET_ROWS, [2, True, "1.250"]]}, decimal=",")
    assert table["size"].tolist() == [1.125, 950, 2] and table.t.tolist() == [10, 20, 1250]


@pytest.mark.parametrize(
    "delimiter, mark", [(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]
)
def test_pandas_output_round_trips(delimiter, mark):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3000, 4)) * 10.0 ** rng.integers(-8, 9, 4)
    frame = pd.DataFrame(values, columns=["a", "b", "c", "price"])
    table = read_text(frame.to_csv(sep=delimiter, decimal=mark, index=delimiter != " "))
    np.testing.assert_allclose(np.column_stack([table.X, table.t]), values, rtol=1e-11)


def test_importing_the_package_does_not_import_pandas():
    code = "import sys, lecturelib, lecturelib._utils.sheets; sys.exit('pandas' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0
