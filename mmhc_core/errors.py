"""The exceptions that the core raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something is wrong with a file, a table or a setting. The message names the cause and the fix."""


class Cancelled(Exception):
    """Raise this from a `progress` callback to stop the work."""


class Damaged(Exception):
    """A project breaks a rule of its format. The message completes "The project is damaged: …"."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Damaged(otherwise)


@contextmanager
def blaming_input(what: str) -> Iterator[None]:
    """Report any failure of a third-party parser as an `InputError` that starts with `what`."""
    try:
        yield
    except (InputError, Cancelled, MemoryError):
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0][:200]
        raise InputError(f"{what}: {cause or type(error).__name__}") from error
