"""Pseudocode, with the routine that each line stands for."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mmhc_core.home import PACKAGE


@dataclass(frozen=True)
class Line:
    text: str  # leading spaces set it inside a loop
    routine: Callable[..., Any]

    @cached_property
    def source(self) -> dict[str, Any]:
        """The routine's file, and its first and last line in it."""
        routine = inspect.unwrap(self.routine)
        lines, first = inspect.getsourcelines(routine)
        path = Path(inspect.getfile(routine)).resolve()
        return {"file": path.relative_to(PACKAGE.parent).as_posix(), "lines": [first, first + len(lines) - 1]}


def read_source(file: str) -> str:
    return (PACKAGE.parent / file).read_text(encoding="utf-8")
