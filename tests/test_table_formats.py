"""Files other than plain text."""

import bz2
import gzip
import io
import lzma
import struct
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
import xlwt

from mmhc_core import Column, InputError, Project, learn, open_project, prepare, read_table
from mmhc_core.data import limits
from mmhc_core.data.read import NoTable, ReadOptions, parquet, read
from mmhc_core.files.project import project_bytes
from tests.test_read import CSV, NAMES, ROWS, SAVED, TABLE, workbook

PLAIN = TABLE.set_axis(["smoker", "region", "pain", "bmi"], axis=1)[["smoker", "pain", "bmi"]]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def xlsb(rows):
    """The fewest records of Excel's binary format that make a workbook."""

    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)) + record(145)
    for r, row in enumerate(rows):
        sheet += record(0, struct.pack("<I", r) + bytes(13))
        for c, cell in enumerate(row):
            kind, value = (6, wide(cell)) if isinstance(cell, str) else (5, struct.pack("<d", cell))
            sheet += record(kind, struct.pack("<2I", c, 0) + value)
    listed = record(156, struct.pack("<2I", 0, 1) + wide("rId1") + wide("Data"))
    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="rId1" Type="{}/{}" Target="{}"/></Relationships>'.format
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": link(schema, "officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": record(131) + record(143) + listed + record(144) + record(157) + record(132),
            "xl/_rels/workbook.bin.rels": link(schema, "worksheet", "worksheets/sheet1.bin"),
            "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
        }
    )


def ods(rows):
    pd.DataFrame(rows).to_excel(buffer := io.BytesIO(), engine="odf", index=False, header=False)
    return buffer.getvalue()


def test_merged_cells_of_ods_apply_to_each_row():
    index = pd.MultiIndex.from_product([["North", "South"], [*"abc"]], names=["Region", "Shop"])
    frame = pd.DataFrame({"Open": [*"ynynny"]}, index)
    frame.to_excel(buffer := io.BytesIO(), engine="odf", startrow=2, startcol=1)
    assert read(buffer.getvalue(), "t.ods").frame.to_dict("list") == frame.reset_index().to_dict("list")


@pytest.mark.parametrize("write", [xls, xlsb, ods])
def test_other_workbooks(write):
    rows = [["Survey", "", "", ""], NAMES, *ROWS, ["Total", "", "", 1050]]
    pd.testing.assert_frame_equal(read(write(rows), f"t.{write.__name__}").frame, TABLE)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv.gz", gzip.compress(CSV.encode())),
        ("t.bz2", bz2.compress(CSV.encode())),
        ("t.csv.xz", lzma.compress(CSV.encode())),
        (
            "t.zip",
            zipped({"README.txt": "a,b\n1,2\n" * 900, "__MACOSX/._t.csv": "\0" * 9000, "d/t.csv": CSV}),
        ),
        ("t.zip", zipped({"t.xlsx": SAVED["later sheet"]})),
        ("text.xls", CSV.encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_packed_files(name, content):
    pd.testing.assert_frame_equal(read(content, name).frame, TABLE)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lambda content: zipped({"t.csv": content})])
def test_nothing_is_unpacked_past_the_limit(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="Unpacked"):
        read(pack(b"a,b\n" * 50_000), "t")


@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        (".xpt", pyreadstat.write_xport),
        (".sas7bdat", pyreadstat.write_sas7bdat),
        (".rds", lambda frame, path: rdata.write_rds(path, frame)),
        (".rda", lambda frame, path: rdata.write_rda(path, {"n": 1.0, "small": frame[:2], "all": frame})),
    ],
)
def test_sas_and_r(tmp_path, suffix, write):
    write(PLAIN.astype({"smoker": object, "pain": object}), tmp_path / f"t{suffix}")
    pd.testing.assert_frame_equal(prepare(read_table(tmp_path / f"t{suffix}")).frame, prepare(PLAIN).frame)


def test_arff():
    head = "% Weka\r\n@RELATION r\r\n@attribute 'a b' {é,'x y'}\r\n@attribute n integer\r\n"
    content = (
        f"{head}@attribute d date 'yyyy-MM-dd'\r\n@data\r\n'x y',1,2020-01-01\r\n?,?,?\r\né,3,2021-01-01\r\n"
    )
    data = prepare(read(content.encode(), "t.txt").frame)
    assert (data.names, data.levels, data.gaps) == (("a b", "n"), (("é", "x y"), ("1", "3")), 2)


@pytest.mark.parametrize(
    "name", ["t.xlsx", "t.xls", "t.sav", "t.dta", "t.parquet", "t.rds", "t.xpt", "t.zip"]
)
def test_a_damaged_file_is_not_blamed_on_its_encoding(name):
    cut = {"t.parquet": SAVED["parquet"], "t.sav": b"$FL2" + bytes(900), "t.xls": xls(ROWS)}.get(
        name, SAVED["workbook"]
    )
    for content in (cut[:700], *([np.random.default_rng(0).bytes(700)] if name != "t.zip" else [])):
        with pytest.raises(InputError, match="damaged") as refusal:
            read(content, name)
        assert "encoding" not in str(refusal.value)


def test_the_sheet_with_the_table_opens():
    comments = [["Id", "Text"], *([n, f"visit {n} went well enough"] for n in range(400))]
    for other in ({"Other": comments}, {"Codebook": [NAMES, *ROWS * 2]}, {"List": [[n] for n in range(400)]}):
        assert read(workbook(**other, Data=[NAMES, *ROWS]), "t.xlsx").detected.sheet == "Data"
    with pytest.raises(NoTable) as refusal:
        read(workbook(Empty=[], Data=[NAMES, *ROWS]), "t.xlsx", ReadOptions(sheet="Empty"))
    assert refusal.value.sheets == ("Empty", "Data")


def test_tall_parquet_text_is_stored_once_and_prepared_as_text(monkeypatch):
    frame = pd.concat([TABLE.replace({"no": " NO", "Zürich": "?"}), TABLE, TABLE], ignore_index=True)
    monkeypatch.setattr(parquet, "TALL", 10)
    compact = read(frame.to_parquet(row_group_size=20), "t.parquet").frame
    assert compact["Pain"].dtype == "category"
    reopened = open_project(project_bytes(Project(learn(compact)))).run.data.origin.table
    pd.testing.assert_frame_equal(prepare(reopened).frame, prepare(frame).frame)


def test_spss_labels(tmp_path):
    frame = pd.DataFrame(
        {
            "sat": [1, 2, 3, 4, 9] * 24,
            "therm": [*range(101), *[50] * 18, 999],
            "income": [1, 2, 3, -99] * 30,
            "trust": [*range(11), 0] * 10,
        }
    )
    labels = {
        "sat": {1: "Very unhappy", 2: "Unhappy", 3: "Happy", 4: "Very happy", 9: "No answer"},
        "therm": {0: "Cold", 50: "Neutral", 100: "Warm", 999: "Skip"},
        "income": {1: "Low", 2: "Middle", 3: "High"},
        "trust": {0: "None at all", 10: "Complete"},
    }
    described = ["Satisfaction", "Same", "Same", None]
    pyreadstat.write_sav(frame, tmp_path / "t.sav", column_labels=described, variable_value_labels=labels)
    data = prepare(read_table(tmp_path / "t.sav"))
    assert (data.kinds, data.points) == (("ordered", "number", "category", "ordered"), (4, 0, 0, 11))
    np.testing.assert_equal(data.values[1], frame["therm"].replace(999, np.nan).to_numpy())
    assert data.levels[2] == ("Low", "Middle", "High")
    reopened = open_project(project_bytes(Project(learn(data)))).run.data
    edited = prepare(
        reopened, columns={"sat": Column(missing=[9]), "trust": Column(kind="number")}, names="labels"
    )
    assert edited.names == ("Satisfaction", "Same (therm)", "Same (income)", "trust")
    assert (len(edited.levels[0]), edited.values[3].tolist()) == (4, frame["trust"].tolist())
