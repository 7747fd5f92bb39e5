"""Parquet."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from mmhc_core.data.headings import Heading, attach, headings_of
from mmhc_core.data.limits import check_shape, check_size
from mmhc_core.data.read.reading import Reading, ReadOptions

TALL = 100_000  # rows from which repeated text is stored once
SAMPLE = 10_000


def read_parquet(content: bytes, options: ReadOptions) -> Reading:
    file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
    facts = file.metadata
    check_shape(facts.num_rows, facts.num_columns)
    check_size(
        sum(facts.row_group(n).total_byte_size for n in range(facts.num_row_groups)), "Unpacked, the file"
    )
    index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())
    texts = [name for name in _repeated_texts(file) if name not in index] if facts.num_rows > TALL else []
    if not texts:
        return Reading(_flat(file.read().to_pandas()))
    file, names = (
        pyarrow.parquet.ParquetFile(io.BytesIO(content), read_dictionary=texts),
        file.schema_arrow.names,
    )
    table = pa.table(
        {name: _column(file, name, name in texts) for name in names}, metadata=file.schema_arrow.metadata
    )
    frame = _flat(table.to_pandas(split_blocks=True))
    attach(frame, (Heading(name, text=True) for name in headings_of(frame) if name in texts))
    return Reading(frame)


def _repeated_texts(file: pyarrow.parquet.ParquetFile) -> list[str]:
    names = [field.name for field in file.schema_arrow if field.type in (pa.string(), pa.large_string())]
    head = next(file.iter_batches(SAMPLE, columns=names))
    return [name for name in names if len(head[name].unique()) < len(head) / 4]


def _column(file: pyarrow.parquet.ParquetFile, name: str, text: bool) -> pa.ChunkedArray:
    """One column at a time, so that only one is ever held with wide codes."""
    column = file.read([name], use_threads=False)[name]
    if text:
        column = column.unify_dictionaries()
        levels = len(column.chunk(0).dictionary)
        width = pa.int8() if levels < 2**7 else pa.int16() if levels < 2**15 else pa.int32()
        column = column.cast(pa.dictionary(width, pa.string()))
    return column


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index becomes a column."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return (frame.reset_index(named) if named else frame).reset_index(drop=True)
