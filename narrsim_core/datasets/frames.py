"""pandas DataFrames and Parquet files, as a table."""

import io
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from narrsim_core import limits
from narrsim_core.datasets.files import TooLargeError, decode, parsing
from narrsim_core.datasets.records import from_records
from narrsim_core.datasets.tables import Known, Table, bounded, unique

if TYPE_CHECKING:
    from pandas import DataFrame

_BATCH = 32  # Rows. A small file can repeat one huge cell on all of them.


def read_frame(name: str, frame: "DataFrame", known: Known) -> Table:
    """One row for each of the frame's. An index counts as a column if it has a name, or holds text."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif frame.index.inferred_type == "string":
        frame = frame.reset_index(names="index" if "id" in frame.columns else "id", allow_duplicates=True)
    header = unique([str(column) for column in frame.columns])
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return _table(name, (dict(zip(header, row, strict=True)) for row in cells), known)


def read_parquet(name: str, data: bytes, known: Known) -> Table:
    """The table in a Parquet file."""
    from pyarrow.parquet import ParquetFile

    def rows() -> Iterator[dict[str, Any]]:
        file, size = ParquetFile(io.BytesIO(data)), 0
        declared = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
        _check_unpacked(name, declared)
        header = unique([field.replace("__index_level_0__", "index") for field in file.schema_arrow.names])
        for batch in file.iter_batches(_BATCH, use_threads=False):
            _check_unpacked(name, size := size + batch.nbytes)
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                yield dict(zip(header, row, strict=True))

    with parsing(name, "a Parquet file"):
        return _table(name, rows(), known)


def _check_unpacked(name: str, size: int) -> None:
    if size > (most := limits.ZIP_UNPACKED_BYTES):
        raise TooLargeError(f"{name} unpacks to more than the limit of {most >> 30} GB. Split it.")


def _table(name: str, rows: Iterator[dict[str, Any]], known: Known) -> Table:
    records = ((f"row {number}", _plain(name, row)) for number, row in enumerate(rows, 1))
    return from_records(name, bounded(name, records), known)


def _plain(name: str, value: Any) -> Any:
    """`value` as the JSON reader would give it: lists, objects, text and None."""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(name, part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(name, part) for part in value]
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")  # Ids become floats beside a gap.
    if isinstance(value, bytes):
        return decode(f"A cell of {name}", value)
    return None if value is None else str(value)
