"""R's .rds and .rda files: data frames, matrices with names, and tables of counts."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import rdata
import xarray

from mmhc_core.data.read.reading import Reading, ReadOptions, first_readable
from mmhc_core.errors import InputError


def _counts(table: Any, _: Mapping[str, Any]) -> Any:
    return table.to_series().rename("Freq").reset_index() if isinstance(table, xarray.DataArray) else table


_CLASSES = {
    **rdata.conversion.DEFAULT_CLASS_MAP,
    "Date": lambda days, _: pd.to_datetime(np.ma.filled(days.astype(float), np.nan), unit="D").to_numpy(),
    "POSIXct": lambda seconds, _: pd.to_datetime(
        np.ma.filled(seconds.astype(float), np.nan), unit="s"
    ).to_numpy(),
    "table": _counts,
}


def read_r(content: bytes, options: ReadOptions) -> Reading:
    """The objects of an .rda file are its sheets."""
    single = not content.startswith(b"RD")
    with warnings.catch_warnings(action="ignore"):  # of each class that is read as its base, such as a tibble
        parsed = rdata.parser.parse_data(content, extension=".rds" if single else ".rda")
        converter = rdata.conversion.SimpleConverter(
            _CLASSES, default_encoding=options.encoding or parsed.extra.encoding
        )
        tables: dict[str, pd.DataFrame] = {}
        for name, saved in [("data", parsed.object)] if single else _named(parsed.object, converter):
            with suppress(AssertionError, NotImplementedError):  # a function or a model saved beside the data
                tables.update(_tables(name, converter.convert(saved)))
    if not tables:
        raise InputError("The R file holds no data frame. Save one with saveRDS.")
    ranked = sorted(tables, key=lambda name: -tables[name].size)
    return first_readable(
        tuple(tables), ranked, options, "table", lambda name: Reading(tables[name].reset_index(drop=True))
    )


def _named(pairs: Any, converter: Any) -> Iterator[tuple[str, Any]]:
    while pairs.info.type == rdata.parser.RObjectType.LIST:
        yield str(converter.convert(pairs.tag)), pairs.value[0]
        pairs = pairs.value[1]


def _tables(name: str, value: Any) -> Iterator[tuple[str, pd.DataFrame]]:
    if isinstance(value, xarray.DataArray) and value.ndim == 2:
        value = value.to_pandas()
    if isinstance(value, pd.DataFrame):
        yield name, value.rename(columns=str).rename_axis(columns=None)
    elif isinstance(value, dict):
        for part, inner in value.items():
            yield from _tables(f"{name}${part}", inner)
