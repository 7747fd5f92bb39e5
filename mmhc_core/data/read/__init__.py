"""From a file to a DataFrame. The file's first bytes, not its name, say what kind it is."""

import io
import os
import re
import zipfile
from dataclasses import fields, replace
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple

import pandas as pd

from mmhc_core import words
from mmhc_core.data.limits import MAX_BYTES, check_shape, check_size
from mmhc_core.data.read.answers import split_answers
from mmhc_core.data.read.reading import DETECT, SEPARATORS, NoTable, Reading, ReadOptions, first_readable
from mmhc_core.data.read.unpack import (
    PACKED_SUFFIXES,
    inner_name,
    is_packed,
    is_workbook,
    tables_in,
    unpacked,
)
from mmhc_core.errors import InputError, blaming_input

__all__ = [
    "DETECT",
    "SEPARATORS",
    "SUFFIXES",
    "NoTable",
    "ReadOptions",
    "Reading",
    "read",
    "read_source",
    "read_table",
]


class _Format(NamedTuple):
    """A reader is named rather than imported, so that a file waits only for its own library."""

    noun: str
    suffixes: tuple[str, ...]
    signature: bytes
    module: str
    reader: str
    arguments: tuple[str, ...] = ()


_WORKBOOK = _Format(
    "a workbook",
    (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "workbook",
    "read_workbook",
)
_FORMATS = (
    _WORKBOOK,
    _Format("a Parquet file", (".parquet",), rb"PAR1\x15", "parquet", "read_parquet"),
    _Format("an SPSS file", (".sav", ".zsav"), rb"\$FL[23]", "labelled", "read_labelled", ("read_sav",)),
    _Format("a Stata file", (".dta",), rb"<stata_dta>", "labelled", "read_labelled", ("read_dta",)),
    _Format(
        "a SAS file",
        (".sas7bdat",),
        rb"\0{12}\xc2\xea\x81\x60",
        "labelled",
        "read_labelled",
        ("read_sas7bdat",),
    ),
    _Format(
        "a SAS transport file",
        (".xpt",),
        rb"HEADER RECORD\*{7}LIB",
        "labelled",
        "read_labelled",
        ("read_xport",),
    ),
    _Format(
        "an R file", (".rds", ".rda", ".rdata"), rb"RD[XA][23]\r?\n|X\n\0\0\0[\2\3]", "r_files", "read_r"
    ),
    _Format("an ARFF file", (".arff",), rb"(?i)(?:\s|%.*\n)*+@relation\s", "arff_files", "read_arff"),
)
_TABLES = (
    ".csv",
    ".tsv",
    ".tab",
    ".txt",
    ".dat",
    ".data",
    *(suffix for each in _FORMATS for suffix in each.suffixes),
)
SUFFIXES = (*_TABLES, *PACKED_SUFFIXES, ".zip")


def read_table(source: str | os.PathLike[str] | IO[Any], **options: Any) -> pd.DataFrame:
    """Read text, a workbook, Parquet, SPSS, Stata, SAS, R or ARFF, from a path or an open file.

    What is not given is detected: `sheet`, `separator`, `encoding`, `header`, `skip_rows`, `skip_footer`,
    `decimal`, `na_is_missing`, `skip_totals` and `split`. `frame.attrs["notes"]` says what was done.

    >>> read_table(io.StringIO("Survey;\\n;\\nRegion;BMI\\nNA;25,1\\nEU;27,8\\n")).to_dict("list")
    {'Region': ['NA', 'EU'], 'BMI': [25.1, 27.8]}
    """
    return read_source(source, **options).frame


def read_source(source: str | os.PathLike[str] | IO[Any], **options: Any) -> Reading:
    """As `read_table`, with what was detected and what is offered."""
    known = [option.name for option in fields(ReadOptions)]
    for option in options:
        if option not in known:
            raise InputError(words.unknown("option", option, known))
    if isinstance(source, str | os.PathLike):
        with blaming_input(f"Cannot open {source}"), Path(source).expanduser().open("rb") as file:
            if not Path(file.name).is_file():
                return read_source(file, **options)  # a pipe has no size and cannot be read twice
            check_size(os.fstat(file.fileno()).st_size)
            return _read(file, file.name, ReadOptions(**options))
    if not hasattr(source, "read"):
        raise InputError(f"Expected a path or an open file, not a {type(source).__name__}.")
    name = str(getattr(source, "name", "the file"))
    with blaming_input(f"Cannot read {name}"):
        content = source.read(MAX_BYTES + 1)
    if isinstance(content, str):
        content, options = content.encode(errors="replace"), {**options, "encoding": "utf-8"}
    return read(content, name, ReadOptions(**options))


def read(content: bytes, name: str, options: ReadOptions = DETECT) -> Reading:
    """Read a file's content, and tell what was detected.

    >>> read(b"a|b\\n1|2\\n", "table.txt").detected.separator
    '|'
    """
    check_size(len(content))
    return _read(io.BytesIO(content), name, options)


def _read(file: IO[bytes], name: str, options: ReadOptions) -> Reading:
    reading = _unpack_and_read(file, Path(name).name, options)
    check_shape(*reading.frame.shape)
    if reading.frame.size and reading.frame.columns.is_unique:
        reading = split_answers(reading, options)
    reading.frame.attrs["notes"] = reading.notes
    return reading


def _start(file: IO[bytes]) -> bytes:
    start = file.read(100_000)
    file.seek(0)
    return start


def _unpack_and_read(file: IO[bytes], name: str, options: ReadOptions) -> Reading:
    start = _start(file)
    if is_packed(start):
        return _read_by_kind(io.BytesIO(unpacked(file.read())), inner_name(name), options)
    if start.startswith(b"PK\x03\x04") and Path(name).suffix.lower() not in _WORKBOOK.suffixes:
        with (
            blaming_input(f"Cannot read {name}, which is a damaged zip file or workbook"),
            zipfile.ZipFile(file) as archive,
        ):
            if not is_workbook(archive):
                return _read_archive(archive, options)
        file.seek(0)
    return _read_by_kind(file, name, options)


def _read_archive(archive: zipfile.ZipFile, options: ReadOptions) -> Reading:
    """The tables of an archive are its sheets, unless it has only one."""
    check_size(sum(member.file_size for member in archive.infolist()), "Unpacked, the file")
    members = tables_in(archive, _TABLES)

    def read_member(name: str) -> Reading:
        with blaming_input(f"Cannot unpack {name}"):
            content = unpacked(archive.read(name))
        return _read_by_kind(
            io.BytesIO(content),
            inner_name(name),
            options if len(members) == 1 else replace(options, sheet=None),
        )

    return (
        read_member(members[0])
        if len(members) == 1
        else first_readable(members, members, options, "table", read_member)
    )


def _read_by_kind(file: IO[bytes], name: str, options: ReadOptions) -> Reading:
    start, suffix = _start(file), Path(name).suffix.lower()
    named = next((each for each in _FORMATS if suffix in each.suffixes), None)
    signed = next((each for each in _FORMATS if re.match(each.signature, start)), None)
    # Older Stata files have no signature, and many programs give text the suffix of a workbook.
    if kind := signed or (named if named is not _WORKBOOK else None):
        reader = getattr(import_module(f"{__name__}.{kind.module}"), kind.reader)
        with blaming_input(f"Cannot read {name} as {kind.noun}; it may be damaged or cut short"):
            return reader(file.read(), options, *kind.arguments)
    from mmhc_core.data.read.delimited import read_delimited

    try:
        with blaming_input(f"Cannot read {name} (check its encoding, or save it again as CSV)"):
            return read_delimited(file, options)
    except InputError as error:
        if named is None or b"<table" in start.lower():
            raise
        raise InputError(f"{name} is not a workbook, or is damaged. Download or save it again.") from error
