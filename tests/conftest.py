import sys

import pytest

from tests.kernels import compile_kernels


def pytest_sessionstart(session):
    if not hasattr(session.config, "workerinput"):
        compile_kernels()


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its script as `__main__`, which a process spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
