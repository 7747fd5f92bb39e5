"""Compressed files and zip archives. Nothing is unpacked past the limit on a file's size."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Collection
from pathlib import PurePath
from typing import Any

from mmhc_core.data import limits
from mmhc_core.errors import blaming_input

PACKED_SUFFIXES = (".gz", ".bz2", ".xz")
_OPENERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_ABOUT = re.compile(
    r"read ?_?me|licen[cs]e|notes?\b|comments?\b|code ?_?book|dictionary|legend|instructions|about\b"
    r"|meta ?data|contents\b|cover\b|info\b|variables\b|change ?log",
    re.IGNORECASE,
)


def is_packed(start: bytes) -> bool:
    return any(re.match(signature, start) for signature in _OPENERS)


def inner_name(name: str) -> str:
    """The name of a file once it is unpacked.

    >>> inner_name("asia.bif.gz"), inner_name("asia.bif")
    ('asia.bif', 'asia.bif')
    """
    return name.rpartition(".")[0] if PurePath(name).suffix.lower() in PACKED_SUFFIXES else name


def unpacked(content: bytes) -> bytes:
    """What a file of gzip, bzip2 or xz holds. Any other is returned as it is."""
    for signature, opener in _OPENERS.items():
        if re.match(signature, content):
            with (
                blaming_input("The compressed file is damaged or cut short"),
                opener(io.BytesIO(content)) as file,
            ):
                content = file.read(limits.MAX_BYTES + 1)
            limits.check_size(len(content), "Unpacked, the start of the file")
            break
    return content


def is_about_the_data(name: str) -> bool:
    """Whether a sheet or a file is named as one that describes a table."""
    return bool(_ABOUT.match(PurePath(name).name))


def tables_in(archive: zipfile.ZipFile, suffixes: Collection[str]) -> tuple[str, ...]:
    """The members that may be tables, likeliest first."""
    members = [
        member
        for member in archive.infolist()
        if (path := PurePath(inner_name(member.filename))).suffix.lower() in suffixes
        and not path.name.startswith((".", "~$"))
    ]
    members.sort(key=lambda member: (is_about_the_data(member.filename), -member.file_size))
    return tuple(member.filename for member in members)


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())
