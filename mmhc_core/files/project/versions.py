"""Versions of the format. An older document is converted to the current one before it is read."""

from typing import Any

from mmhc_core.files.project.archive import Json, Unreadable, expect, too_new, typed
from mmhc_core.files.project.dataset import tables_from_version_1
from mmhc_core.files.project.findings import findings_from_version_1
from mmhc_core.files.project.run import run_from_version_1

FORMAT, VERSION = "mmhc-project", 2
NOT_A_PROJECT = "This is not a saved project. Choose a .mmhc file that MMHC Explorer wrote."


def current(saved: Any) -> Json:
    """The document in the form of this version."""
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise Unreadable(NOT_A_PROJECT)
    if typed(saved["version"], int) > VERSION:
        raise too_new(f"it is in version {saved['version']} of the format")
    expect(saved["version"] >= 1, "its version is unknown")
    if saved["version"] == 1:
        return tables_from_version_1(saved) | run_from_version_1(saved) | findings_from_version_1(saved)
    return saved
