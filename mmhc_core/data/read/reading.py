"""What can be chosen about reading a file, and what comes of it."""

import codecs
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from numbers import Integral

import pandas as pd

from mmhc_core import words
from mmhc_core.data.offers import Offer, Remark, offers_in
from mmhc_core.errors import InputError, blaming_input

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "spaces"}  # ties go to the first


@dataclass(frozen=True)
class ReadOptions:
    """None means "detect it". In `Reading.detected` it means that the option does not apply to the file."""

    sheet: str | None = None  # or a table of a zip or R file
    separator: str | None = None
    encoding: str | None = None
    header: bool | None = None  # whether the table's first row holds the names
    skip_rows: int | None = None  # above the table
    decimal: str | None = None
    skip_footer: int | None = None  # rows with text under the table
    na_is_missing: bool | None = None  # whether NA in a column of words is a gap
    skip_totals: bool | None = None  # whether rows that add up the others are skipped
    split: tuple[str, ...] | None = None  # the columns with several answers in a cell

    def __post_init__(self) -> None:
        separator = self.separator
        if separator is not None and not (
            isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'
        ):
            raise InputError(f"separator must be one character, such as ';', not {separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        for name in ("header", "na_is_missing", "skip_totals"):
            if not isinstance(getattr(self, name), bool | None):
                raise InputError(f"{name} must be True, False or None, not {getattr(self, name)!r}.")
        for name in ("skip_rows", "skip_footer"):
            rows = getattr(self, name)
            if rows is not None and not (isinstance(rows, Integral) and int(rows) >= 0):
                raise InputError(f"{name} must be a number of rows, 0 or more, not {rows!r}.")
        if self.split is not None:
            with blaming_input("split must list the names of columns, such as ['Pets']"):
                names = (self.split,) if isinstance(self.split, str) else tuple(map(str, self.split))
            object.__setattr__(self, "split", names)
        if self.encoding is not None:
            with blaming_input("encoding must be a name such as 'utf-8' or 'cp1252'"):
                codecs.lookup(self.encoding)


DETECT = ReadOptions()


@dataclass(frozen=True, eq=False)
class Reading:
    frame: pd.DataFrame = field(repr=False)
    detected: ReadOptions = DETECT  # the options that were used, whether given or detected
    sheets: tuple[str, ...] = ()
    remarks: tuple[Remark, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.remarks))

    @property
    def offers(self) -> tuple[Offer, ...]:
        return offers_in(self.remarks)


class NoTable(InputError):
    """A file in which no table was found, though other options may find one."""

    def __init__(
        self,
        message: str,
        detected: ReadOptions = DETECT,
        sheets: tuple[str, ...] = (),
        offers: tuple[Offer, ...] = (),
    ) -> None:
        super().__init__(message)
        self.detected = detected  # the options that were tried; None for one that does not apply
        self.sheets, self.offers = sheets, offers


def first_readable(
    sheets: tuple[str, ...],
    ranked: Sequence[str],
    options: ReadOptions,
    noun: str,
    read: Callable[[str], Reading],
) -> Reading:
    """The sheet that was chosen, or else the first of `ranked` that holds a table."""
    if options.sheet is not None and options.sheet not in sheets:
        raise NoTable(words.unknown(noun, options.sheet, sheets), sheets=sheets)
    failures: list[tuple[str, InputError]] = []
    for name in ranked if options.sheet is None else [options.sheet]:
        try:
            reading = read(name)
        except InputError as error:
            failures.append((name, error))
            continue
        remarks = [f"The {noun} {other} cannot be read. {error}" for other, error in failures[:1]]
        if len(sheets) > 1:
            others = words.listing(other for other in sheets if other != name)
            remarks.insert(0, f"Read the {noun} {name}. The file also has {others}.")
        detected = replace(reading.detected, sheet=name)
        return replace(reading, detected=detected, sheets=sheets, remarks=(*remarks, *reading.remarks))
    if not failures:
        raise InputError("The file holds no table. Choose another.")
    name, failure = failures[0]
    known = failure if isinstance(failure, NoTable) else NoTable("")
    where = f"The {noun} {name} cannot be read. " if len(sheets) > 1 else ""
    raise NoTable(f"{where}{failure}", replace(known.detected, sheet=name), sheets, known.offers) from failure


def distinct_names(titles: Sequence[str]) -> tuple[list[str], list[str]]:
    """A name of its own for each column, and those of them that had to be made up."""
    names: list[str] = []
    taken, given = set(titles), set()
    for position, title in enumerate(titles, 1):
        name = title or f"Column {position}"
        if name in given or (not title and name in taken):
            name = next(other for times in count(2) if (other := f"{name} ({times})") not in taken)
        names.append(name)
        taken.add(name)
        given.add(name)
    return names, [name for name, title in zip(names, titles, strict=True) if name != title]
