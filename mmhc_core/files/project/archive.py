"""The container of a project: a zip file of one JSON document and the raw arrays that it refers to.

Nothing read from it is trusted. Sizes are checked against the zip directory before a member is unpacked.
"""

import io
import json
import math
import re
import zipfile
from typing import Any

import numpy as np

from mmhc_core.data import limits
from mmhc_core.errors import Damaged, InputError, expect

DOCUMENT = "project.json"
MAX_UNPACKED = 4 * limits.MAX_BYTES
MAX_DOCUMENT = limits.MAX_BYTES // 2
_PLAIN_DTYPE = re.compile(r"[<|][biufc]\d\d?|<[Mm]8\[[mun]?s\]")

Json = dict[str, Any]


class Unreadable(InputError):
    """A file is refused for a reason other than damage."""


def too_new(sign: str) -> Unreadable:
    return Unreadable(
        f"The project was saved by a newer MMHC Explorer: {sign}, which this one does not know. "
        "Upgrade MMHC Explorer to open it."
    )


def typed(value: Any, *kinds: type) -> Any:
    expect(type(value) in kinds, f"a {type(value).__name__} stands where a {kinds[0].__name__} belongs")
    return value


def texts(values: Any) -> tuple[str, ...]:
    return tuple(typed(value, str) for value in typed(values, list))


def finite(value: Any) -> float:
    expect(math.isfinite(typed(value, float, int)), "a number is not finite")
    return float(value)


def check_amount(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Unreadable(
            f"The project is too large: {what} {size / 1e6:,.0f} MB, over the limit of "
            f"{limit / 1e6:,.0f} MB. Make it from a table with fewer rows or columns."
        )


def _check_sizes(sizes: dict[str, int]) -> None:
    check_amount(sum(sizes.values()), MAX_UNPACKED, "unpacked it is")
    check_amount(sizes.get(DOCUMENT, 0), MAX_DOCUMENT, "its text is")


class Writer:
    def __init__(self) -> None:
        self._arrays: dict[str, np.ndarray] = {}

    def array(self, values: np.ndarray, dtype: Any) -> dict[str, Any]:
        """Keep an array, and return the reference that stands for it in the document."""
        values, member = (
            np.ascontiguousarray(values, np.dtype(dtype).newbyteorder("<")),
            f"arrays/{len(self._arrays)}",
        )
        self._arrays[member] = values.reshape(-1).view(np.uint8)
        return {"member": member, "dtype": values.dtype.str, "shape": list(values.shape)}

    def finish(self, document: dict[str, Any]) -> bytes:
        text = json.dumps(document, allow_nan=False, separators=(",", ":")).encode()
        members = {DOCUMENT: np.frombuffer(text, np.uint8), **self._arrays}
        _check_sizes({name: len(content) for name, content in members.items()})
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, content in members.items():
                # A bare ZipInfo has a fixed date, so equal projects give equal bytes.
                archive.writestr(zipfile.ZipInfo(name), content.data, zipfile.ZIP_DEFLATED, compresslevel=1)
        check_amount(buffer.tell(), limits.MAX_BYTES, "it is")
        return buffer.getvalue()


class Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._unread = archive, {member.filename: member for member in archive.infolist()}
        _check_sizes({name: member.file_size for name, member in self._unread.items()})
        self._spent = 0

    def spend(self, size: int) -> None:
        """Account for memory that is about to be taken, such as that of a text repeated in many rows."""
        self._spent += size
        check_amount(self._spent, 2 * MAX_UNPACKED, "in memory it is")

    def document(self) -> Any:
        return json.loads(self._read(DOCUMENT))

    def array(self, reference: dict[str, Any], dtype: Any, *shape: int | None) -> np.ndarray:
        """The array referred to, if it has this dtype and shape. None allows any plain one."""
        member, stored = reference["member"], typed(reference["dtype"], str)
        found = [typed(length, int) for length in reference["shape"]]
        plain = _PLAIN_DTYPE.fullmatch(stored) and (dtype is None or np.dtype(stored) == np.dtype(dtype))
        expect(plain, f"{member} holds the wrong type of number")
        fits = len(found) == len(shape) and all(
            n >= 0 and m in (n, None) for n, m in zip(found, shape, strict=True)
        )
        expect(fits, f"{member} has the wrong shape")
        content = self._read(member, math.prod(found) * np.dtype(stored).itemsize)
        return np.frombuffer(content, stored).reshape(found).copy()

    def _read(self, name: str, size: int | None = None) -> bytes:
        member = self._unread.pop(name, None)  # each is read once, so the checked total holds
        if member is None:
            raise Damaged(f"{name} is missing")
        expect(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is not deflated")
        expect(size in (None, member.file_size), f"{name} has the wrong size")
        self.spend(member.file_size)
        with self._archive.open(member) as stream:
            return stream.read(member.file_size)
