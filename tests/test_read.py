import io
import zipfile
from dataclasses import asdict

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from mmhc_core import InputError, prepare, read_table
from mmhc_core.data import limits
from mmhc_core.data.read import ReadOptions, read

NAMES = ["Smoker", "Región", "Pain", "BMI (kg/m²)"]
ROWS = [
    [
        ["yes", "no"][n % 2],
        ["Málaga", "NA", "Zürich"][n % 3],
        ["None", "Mild", "Severe"][n // 2 % 3],
        20.5 + n,
    ]
    for n in range(30)
]
TABLE = pd.DataFrame(ROWS, columns=NAMES)
CSV = TABLE.to_csv(index=False, lineterminator="\n")
HEADER, *LINES = CSV.splitlines()


def text(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def said(frame):
    return " ".join(frame.attrs["notes"])


def lines(*parts):
    return "\n".join(parts) + "\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


SAVED = {
    "plain": CSV,
    "byte-order mark": CSV.encode("utf-8-sig"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "doubled line ends": CSV.replace("\n", "\r\r\n"),
    "no last line end": CSV.rstrip(),
    "european": TABLE.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "unicode text": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "bars": TABLE.to_csv(index=False, sep="|"),
    "spaces": TABLE.to_csv(index=False, sep=" ").replace("yes ", "yes    "),
    "all quoted": TABLE.to_csv(index=False, quoting=1),
    "space before quotes": TABLE.to_csv(index=False, quoting=1).replace('","', '", "'),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "saved index": TABLE.to_csv(),
    "row names": lines(HEADER, *(f'"r{n}",{line}' for n, line in enumerate(LINES))),
    "trailing separators": lines(HEADER, *(line + "," for line in LINES)),
    "trailing separator in the header": lines(HEADER + ",", *LINES),
    "empty columns": lines(*(f",{line},," for line in [HEADER, *LINES])),
    "padded title and footer": lines("Survey,,,", ",,,", HEADER, *LINES, ",,,", "Source: clinic,,,"),
    "bare title and footer": lines("Survey, 2026", "Exported:,today", "", HEADER, *LINES, "(30 rows)"),
    "comments": lines("# made by hand, with care", HEADER, *LINES[:9], "# second batch", *LINES[9:]),
    "total": lines(HEADER, *LINES, "Total,,,1050"),
    "units": lines(HEADER, ",,,kg/m²", *LINES),
    "empty rows": lines("", HEADER, "", *LINES[:9], ",,,", "  ", *LINES[9:], "", ""),
    "joined files": lines(HEADER, *LINES[:9], HEADER, *LINES[9:]),
    "workbook": workbook(Data=[NAMES, *ROWS]),
    "later sheet": workbook(About=[["Read me"]], Data=[["Survey"], [], NAMES, *ROWS, [], ["Source: us"]]),
    "indented sheet": workbook(Data=[[], *([None, *row] for row in [NAMES, *ROWS])]),
    "parquet": TABLE.to_parquet(),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(way):
    pd.testing.assert_frame_equal(text(SAVED[way]), TABLE)


@pytest.mark.parametrize("way", SAVED)
def test_the_detected_options_read_the_same_table(way):
    content = SAVED[way].encode() if isinstance(SAVED[way], str) else SAVED[way]
    detected = read(content, "table").detected
    if way != "units":  # header=True says that everything under the names is data
        pd.testing.assert_frame_equal(text(content, **asdict(detected)), TABLE)


def test_what_was_skipped_is_the_first_note_of_the_dataset():
    assert prepare(text(SAVED["padded title and footer"])).notes[:2] == (
        "Skipped 1 row (“Survey”) above the table.",
        "Skipped 1 row (“Source: clinic”) under the table.",
    )


@pytest.mark.parametrize(
    "body", [LINES, [line.rpartition(",")[0] for line in LINES], ["1,2,3", "2,1,1", "1,2,3"]]
)
def test_no_header_loses_no_row(body):
    frame = text(lines(*body))
    assert (len(frame), frame.columns[0]) == (len(body), "Column 1")


@pytest.mark.parametrize("names", ["0,1,2", "Site,2019,2024"])
def test_names_may_be_numbers(names):
    assert list(text(lines(names, "5,7,9", "6,7,8", "5,6,9")).columns) == names.split(",")


@pytest.mark.parametrize("line", [2, 15, 31])
@pytest.mark.parametrize("row", ["no,NA,Mild,20,oops", "no,NA", 'no,NA,Mild,"20'])
def test_a_ragged_row_is_named_by_line(line, row):
    broken = [HEADER, *LINES]
    line -= row.count('"') and line == 31  # an open quote on the last line swallows nothing
    broken[line - 1] = row
    with pytest.raises(InputError, match=f"[Ll]ine {line} "):
        text(lines(*broken))


def test_a_header_that_lacks_a_name_shifts_nothing():
    with pytest.raises(InputError, match="line 2 has 3 fields, not 2"):
        text(lines("id,a", "1,x,y", "2,x,z"))


def test_stray_quotes_do_not_swallow_rows():
    with pytest.raises(InputError, match="Line 3 opens a quotation mark"):
        text(lines("a,b", "1,x", '2,"y', "3,x", '4,"z', "5,x"))


def test_rows_that_only_look_like_notes_are_kept():
    frame = text(lines("tag,note,n", "#1,a,1", '#2,"two\nlines",2', "#1,b,3", "#1,,"))
    assert frame["tag"].tolist() == ["#1", "#2", "#1", "#1"]
    assert frame["note"][1] == "two\nlines"


def test_numbers_as_people_write_them():
    frame = text(lines("a\tb\tc", "1,234.5\t12%\t$5", "−2\tNA\t$1,000", "1e3\t?\t-$2"))
    np.testing.assert_array_equal(frame, [[1234.5, 12, 5], [-2, np.nan, 1000], [1000, np.nan, -2]])


def test_an_ambiguous_number_is_pointed_out_and_can_be_overridden():
    content = lines("a\tb", "1,234\tx", "950\ty")
    assert "1,234 is ambiguous and was read as 1234" in said(text(content))
    assert text(content, decimal=",")["a"].tolist() == [1.234, 950]
    assert text(lines("a;b", "1.234;0,5", "950;1,5"))["a"].tolist() == [1234, 950]


def test_a_stored_number_ignores_the_decimal_mark_of_text_cells():
    assert text(workbook(Data=[["a", "b"], [1.234, "0,5"], [2.345, "1,5"]]))["a"].tolist() == [1.234, 2.345]


def test_na_among_words_is_a_gap_only_on_evidence():
    content = lines(
        "Sex,Region,Age", "NA,EU,NA", *(f"{'fm'[n % 2]},{['EU', 'NA'][n // 2 % 2]},{n}" for n in range(30))
    )
    frame = text(content)
    assert frame.isna().sum().tolist() == [1, 0, 1]
    assert "Kept NA as a category in Region" in said(frame)
    assert text(content, na_is_missing=False).isna().sum().tolist() == [0, 0, 1]
    assert text(content, na_is_missing=True).isna().sum().tolist() == [1, 14, 1]


def test_repeated_and_blank_names_become_distinct():
    assert list(text(lines("a,a,,a (2)", "1,2,3,4")).columns) == ["a", "a (3)", "Column 3", "a (2)"]


def test_overrides():
    frame = text(
        "junk\n1:é\n2:ő\n3:x\n".encode("cp1250"),
        separator=":",
        encoding="cp1250",
        skip_rows=1,
        header=False,
        skip_footer=1,
    )
    assert frame.to_numpy().tolist() == [[1, "é"], [2, "ő"]]


def test_a_merged_cell_applies_to_each_of_its_rows():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(Data=[[], ["Ward", "Age"], ["A", 1], [None, 2], ["B", 3]]))
    )
    book.active.merge_cells("A3:A4")
    book.save(buffer := io.BytesIO())
    assert text(buffer.getvalue())["Ward"].tolist() == ["A", "A", "B"]


def test_sheets_are_listed_and_can_be_chosen():
    content = workbook(Small=[["a", "b"], [1, 2]], Data=[NAMES, *ROWS])
    reading = read(content, "book.xlsx")
    assert (reading.sheets, reading.detected.sheet) == (("Small", "Data"), "Data")
    assert read(content, "book.xlsx", ReadOptions(sheet="Small")).frame.shape == (1, 2)
    with pytest.raises(InputError, match="Did you mean 'Data'"):
        text(content, sheet="data")


@pytest.mark.parametrize(
    ("suffix", "write"), [(".sav", pyreadstat.write_sav), (".dta", pyreadstat.write_dta)]
)
def test_value_labels_keep_the_order_of_their_codes(tmp_path, suffix, write):
    frame = pd.DataFrame({"mood": [3, 1, 2, 1] * 10, "age": [99, *np.arange(39) * 3 + 100]})
    labels = {"mood": {1: "sad", 2: "flat", 3: "glad", 9: "unused"}, "age": {99: "refused"}}
    write(frame, tmp_path / f"t{suffix}", variable_value_labels=labels)
    mood, age = prepare(read_table(tmp_path / f"t{suffix}"), numbers="bins").levels
    assert mood == ("sad", "flat", "glad")
    assert (len(age), age[-1]) == (4, "refused")


def test_the_table_can_be_edited():
    frame = text(CSV)
    frame.iloc[0] = ["maybe", "Bern", "Mild", 1.5]
    assert frame.iloc[0].tolist() == ["maybe", "Bern", "Mild", 1.5]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "no table"),
        (b"a,b\n", {}, "no rows"),
        (b'[{"a": 1}]', {}, "JSON"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not text"),
        (b"\x1f\x8b\x08", {}, "cut short"),
        (SAVED["workbook"][:900], {}, "Cannot read"),
        (SAVED["european"], {"encoding": "utf-8"}, "encoding"),
        (CSV, {"encoding": "klingon"}, "encoding"),
        (CSV, {"separator": ";;"}, "one character"),
        (CSV, {"skip_rows": 99}, "Skip fewer"),
        (CSV, {"seperator": ";"}, "Did you mean 'separator'"),
    ],
    ids=lambda value: "" if len(value) > 30 else None,
)
def test_bad_input_names_its_cause(content, options, message):
    with pytest.raises(InputError, match=message):
        text(content, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv: No such file"):
        read_table(tmp_path / "nowhere.csv")


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(2 * limits.MAX_BYTES)
    with pytest.raises(InputError, match="limit of 500 MB"):
        read_table(tmp_path / "large.csv")


def test_a_workbook_is_refused_by_its_unpacked_size(monkeypatch):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 100_000)
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="Unpacked"):
        text(buffer.getvalue())


@pytest.mark.parametrize("address", ["Z1048576", "XFD1048576", "F60"])
@pytest.mark.parametrize("stray", ["x", 7])
def test_a_stray_cell_far_from_the_table_is_skipped(address, stray):
    book = openpyxl.load_workbook(io.BytesIO(SAVED["workbook"]))
    book.active[address] = stray
    book.save(buffer := io.BytesIO())
    pd.testing.assert_frame_equal(text(buffer.getvalue()), TABLE)


@pytest.mark.parametrize("way", ["plain", "workbook", "parquet"])
@pytest.mark.parametrize(
    ("limit", "noun"), [("MAX_VARIABLES", "variables"), ("MAX_ROWS", "rows"), ("MAX_CELLS", "cells")]
)
def test_limits_are_refused_by_name(monkeypatch, way, limit, noun):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=f"limit of 3 {noun}"):
        text(SAVED[way])


@pytest.mark.parametrize("rows", ["a,１２．５\nb,3\nc,－４０", "a,１２.５\nb,３\nc,-４０"])
def test_full_width_digits_are_numbers(rows):
    assert read(f"name,size\n{rows}\n".encode(), "table.csv").frame["size"].tolist() == [12.5, 3, -40]
