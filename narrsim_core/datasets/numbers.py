"""A researcher's file of vectors or scores, as a DataFrame with the stories' ids as its index."""

from __future__ import annotations

import io
import re
from itertools import chain, dropwhile, zip_longest
from typing import TYPE_CHECKING

import numpy as np

from narrsim_core.datasets.delimited import SEPARATORS, read_lines, write_csv
from narrsim_core.datasets.files import decode, parsing, suffix
from narrsim_core.datasets.tables import filled
from narrsim_core.errors import InputError
from narrsim_core.stories import fold

if TYPE_CHECKING:
    from pandas import DataFrame

KINDS = ("csv", "tsv", "parquet", "npz")
_AS_TYPED = str.maketrans(",−", ".-")  # Much of Europe writes 0,5.
_NUMBER = re.compile(r"[-−+]?[\d.,]+(?:[eE][-+]?\d+)?")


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
        return _delimited(name, data)


def _delimited(name: str, data: bytes) -> DataFrame:
    """Its header may be all numbers, as pandas writes it, and so cannot be found as a corpus's is."""
    from pandas import DataFrame

    text = decode(name, data)
    separator = max(SEPARATORS, key=lambda mark: text.count(mark) * (1 if mark == "," else 3))  # 0,5;1,5
    columns = zip_longest(
        *(cells for _, cells in filled(read_lines(name, text, separator, {}))), fillvalue=""
    )
    lines = list(map(list, zip(*filter(any, columns), strict=True)))
    first, *rows = dropwhile(lambda cells: 2 * sum(map(bool, cells)) <= len(cells), lines)
    at = next((place for place, cell in enumerate(first) if fold(cell) == "id"), 0)
    ids, names = [row.pop(at) for row in rows], first[:at] + first[at + 1 :]
    counts = (list(map(str, range(start, start + len(names)))) for start in (0, 1))
    is_header = fold(first[at]) in ("", "id") or names in counts or set(names) == set(ids)
    if not is_header and all(_NUMBER.fullmatch(cell) for cell in names):
        ids, rows, names = [first[0], *ids], [names, *rows], [f"Column {n}" for n in range(len(names))]
    cells = DataFrame(rows, ids, names).replace("", "nan")
    return cells.map(lambda cell: cell.translate(_AS_TYPED))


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
