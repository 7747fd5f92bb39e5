"""The machinery that tests and scores plug into: records with methods, and a cache that is never stale."""

import os
import shutil
import subprocess
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest

from mmhc_core.engine import compiler
from mmhc_core.engine.jit import OPTIONS, method_of
from mmhc_core.engine.records import record
from mmhc_core.engine.sources import kernel_digest
from mmhc_core.home import PACKAGE


def test_records_of_different_types_share_a_method_name():
    @record
    class Lengths(NamedTuple):
        found: np.ndarray

    @record
    class Wrapper(NamedTuple):
        inner: Lengths
        bonus: int

    @method_of(Lengths)
    def associate(test, target, given, candidates):
        test.found[0] = len(given)
        return True

    @method_of(Wrapper)
    def associate(test, target, given, candidates):  # noqa: F811
        test.inner.associate(target, given, candidates)
        test.inner.found[0] += test.bonus
        return False

    ask = numba.njit(**OPTIONS)(lambda test, given: test.associate(0, given, given))
    lengths = Lengths(np.zeros(1, np.int64))
    assert (ask(lengths, np.arange(3)), lengths.found[0]) == (True, 3)
    assert (ask(Wrapper(lengths, 10), np.arange(2)), lengths.found[0]) == (False, 12)


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("structure/knowledge.py", "FREE, FORBIDDEN, REQUIRED =", "FREE, REQUIRED, FORBIDDEN =", True),
        ("structure/mmpc/log.py", "JOINED, JOINED_TIED, DROPPED,", "JOINED, DROPPED, JOINED_TIED,", True),
        ("engine/bitmaps.py", "LANES = 8", "LANES = 4", True),
        ("files/figure.py", "import", "import ", False),
    ],
)
def test_the_cache_is_named_after_all_that_kernels_can_see(tmp_path, file, old, new, matters):
    copy = shutil.copytree(PACKAGE, tmp_path / "mmhc_core", ignore=shutil.ignore_patterns("__pycache__"))
    assert kernel_digest.__wrapped__(copy) == kernel_digest()
    (copy / file).write_text((copy / file).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert (kernel_digest.__wrapped__(copy) != kernel_digest()) == matters


def test_the_compiler_is_announced_once_and_timed():
    heard, before = [], compiler.seconds_compiling()
    with compiler.on_compiling(lambda: heard.append(compiler.is_compiling())):
        numba.njit(lambda: 1)()
        numba.njit(lambda: 2)()
    assert heard == [True] and not compiler.is_compiling() and compiler.seconds_compiling() > before


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME")
def test_a_read_only_install_compiles_once(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "mmhc_core", ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "engine" / "__pycache__").touch()  # a file in the folder's place stops even root
    code = (
        "import numpy; from mmhc_core.engine import compiler, counts; "
        "counts.make_counts(numpy.zeros((2, 9), 'uint8'), [1, 1]); print(compiler.seconds_compiling() > 0)"
    )
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    said = [subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env) for _ in range(2)]
    assert [line.strip() for line in said] == [b"True", b"False"]
    assert list((tmp_path / "cache").rglob(f"*{kernel_digest()}*"))
