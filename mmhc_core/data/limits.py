"""The limits on size. Each check is cheap, and is made before the memory is spent."""

from mmhc_core.errors import InputError

MAX_BYTES = 500_000_000
MAX_VARIABLES = 5_000
MAX_ROWS = 10_000_000
MAX_CELLS = 500_000_000
MAX_LEVELS = 255


def check_size(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{what} is {size / 1e6:,.0f} MB, over the limit of {MAX_BYTES / 1e6:,.0f} MB a file. "
            "Save fewer rows or columns."
        )


def check_shape(rows: int, columns: int) -> None:
    for amount, limit, noun, fix in (
        (columns, MAX_VARIABLES, "variables", "Keep fewer columns."),
        (rows, MAX_ROWS, "rows", "Use a sample of the rows."),
        (rows * columns, MAX_CELLS, "cells", "Keep fewer columns or use a sample of the rows."),
    ):
        if amount > limit:
            raise InputError(f"The table has {amount:,} {noun}, over the limit of {limit:,} {noun}. {fix}")


def check_levels(name: str, levels: int) -> None:
    if levels > MAX_LEVELS:
        raise InputError(
            f"{name!r} has {levels:,} levels, over the limit of {MAX_LEVELS} levels. "
            "Bin it, pool its rare levels or leave it out."
        )
