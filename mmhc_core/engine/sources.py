"""The source that compiled code depends on."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from mmhc_core.home import PACKAGE

_IMPORT = re.compile(r"^from mmhc_core([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


@cache
def kernel_digest(package: Path = PACKAGE) -> str:
    """Of each module that compiles anything, and of all that it imports: constants are compiled in."""
    sources = {path: path.read_text(encoding="utf-8") for path in package.rglob("*.py")}
    waiting = [path for path, source in sources.items() if "from mmhc_core.engine.jit import" in source]
    seen = set(waiting)
    while waiting:
        found = (sources.keys() & _imported(package, sources[waiting.pop()])) - seen
        seen |= found
        waiting += found
    return hashlib.sha256("".join(sources[path] for path in sorted(seen)).encode()).hexdigest()[:16]


def _imported(package: Path, source: str) -> Iterator[Path]:
    for module, names in _IMPORT.findall(source):
        place = package.joinpath(*module.split("."))
        yield from (place.with_suffix(".py"), place / "__init__.py")
        yield from (place / f"{name}.py" for name in re.findall(r"\w+", names) if name.islower())
