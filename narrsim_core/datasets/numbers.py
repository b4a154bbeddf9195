"""A researcher's file of vectors or scores, as a DataFrame with the stories' ids as its index."""

from __future__ import annotations

import io
from itertools import chain
from typing import TYPE_CHECKING, Literal

import numpy as np

from narrsim_core.datasets.delimited import read_delimited, write_csv
from narrsim_core.datasets.files import parsing, suffix
from narrsim_core.errors import InputError
from narrsim_core.stories import fold

if TYPE_CHECKING:
    from pandas import DataFrame

KINDS = ("csv", "tsv", "parquet", "npz")
_AS_TYPED = str.maketrans(",−", ".-")  # Much of Europe writes 0,5.


def kind_of(name: str) -> str:
    """Which of `KINDS` a file's name ends in."""
    if (kind := suffix(name).lstrip(".")) not in KINDS:
        raise InputError(
            f"{name} must be a csv, tsv or parquet table with the ids in its first column, or an npz with "
            "the arrays ids and vectors (or scores), so that it says which story each row is."
        )
    return kind


def read_numbers(name: str, data: bytes) -> DataFrame:
    """A table has its ids under `id`, or first. An npz has `ids`, and `vectors` or `scores`."""
    import pandas as pd

    kind = kind_of(name)
    with parsing(name, "table of numbers"):
        if kind == "npz":
            arrays = dict(np.load(io.BytesIO(data)))
            if "ids" not in arrays or not arrays.keys() & {"vectors", "scores"}:
                raise InputError(
                    f"{name} needs the arrays ids and vectors (or scores), not {', '.join(arrays)}."
                )
            ids = arrays["ids"].astype(str)
            if "scores" in arrays:
                return pd.DataFrame(arrays["scores"], ids, ids)
            return pd.DataFrame(arrays["vectors"], ids)
        if kind == "parquet":
            frame = pd.read_parquet(io.BytesIO(data))
            return frame.set_index(frame.columns[0]) if isinstance(frame.index, pd.RangeIndex) else frame
        semicolons = data.count(b";") > data.count(b"\n")  # Decimal commas would cut the rows as evenly.
        table = read_delimited(name, data, _known, ";" if semicolons else None)
        frame = pd.DataFrame([row.cells for row in table.rows], columns=table.header).fillna("")
        cells = frame.set_index(next(filter(_known, table.header), table.header[0])).replace("", "nan")
        return cells.map(lambda cell: cell.translate(_AS_TYPED))


def _known(header: str) -> Literal["text"] | None:
    return "text" if fold(header) == "id" else None


def write_scores(name: str, scores: DataFrame) -> bytes:
    """A matrix as `read_numbers` takes it, in the format that `name` ends in."""
    kind, ids, out = kind_of(name), scores.index.tolist(), io.BytesIO()
    if kind == "npz":
        np.savez_compressed(out, ids=ids, scores=scores.to_numpy())
    elif kind == "parquet":
        scores.to_parquet(out)
    else:
        rows = ([story, *row.tolist()] for story, row in zip(ids, scores.to_numpy(), strict=True))
        return write_csv(chain([["id", *ids]], rows), "\t" if kind == "tsv" else ",")
    return out.getvalue()
