"""A researcher's own method: a function of two texts, vectors by id, or a score matrix by id."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Any

import numpy as np

from narrsim_core.datasets.files import stem
from narrsim_core.datasets.numbers import read_numbers
from narrsim_core.encoders.base import unit
from narrsim_core.errors import InputError
from narrsim_core.methods.base import Fitting, Method, numbers
from narrsim_core.stories import Story

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_NAMED = 8


class Function(Method):
    """`function(text_a, text_b)`, called for every pair. Higher is more alike."""

    label = "Your own function"
    cacheable = symmetric = False

    def __init__(self, function: Callable[[str, str], float], name: str | None = None) -> None:
        super().__init__()
        self.function, self.name = function, name or getattr(function, "__name__", "function").strip("<>")
        self.key = function

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        return np.array([view.text for view in self.views(stories)], object)

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return _finite([[self.function(mine, theirs) for theirs in b] for mine in a], self.name)


class _ById(Method):
    """A row of numbers for each story's id."""

    cacheable = False

    def __init__(self, frame: DataFrame, name: str) -> None:
        super().__init__()
        self.name, self.rows = name, _finite(frame, name, frame.index)
        self.places = {str(story): place for place, story in enumerate(frame.index)}
        if len(self.places) < len(frame):
            raise InputError(f"“{name}” repeats the ids {_listed(frame.index[frame.index.duplicated()])}.")
        self.key = (type(self), name, tuple(self.places), sha256(self.rows.tobytes()).hexdigest())

    def fit(self, corpus: Fitting) -> None:
        super().fit(corpus)
        ids = {story.id: None for story in corpus.stories}
        if missing := [story for story in ids if story not in self.places]:
            spare = [story for story in self.places if story not in ids]
            instead = f" It has ids that the corpus lacks: {_listed(spare)}." if spare else ""
            raise InputError(f"“{self.name}” has no row for the corpus's ids {_listed(missing)}.{instead}")
        self._by_text = {story.text: story.id for story in corpus.stories}

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        """Each story's row number. One with no id is known by its text or, as a file is, by its name."""
        ids = [story.id or self._by_text.get(story.text, story.title) for story in stories]
        if missing := [story for story in ids if story not in self.places]:
            raise InputError(
                f"“{self.name}” has no row for {_listed(missing)}. Add one under that id, or choose a story "
                "of the corpus."
            )
        return np.array([self.places[story] for story in ids])


class Vectors(_ById):
    """The cosine of vectors: a mapping from id to vector, or a DataFrame with the ids as its index."""

    label = "Your own vectors"

    def __init__(self, vectors: Any, name: str = "vectors") -> None:
        super().__init__(_frame(vectors, name), name)

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return unit(self.rows[a]) @ unit(self.rows[b]).T

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.rows[self.features(stories)]


class Scores(_ById):
    """A matrix: a DataFrame with the ids as its index and its columns. A row is a query's scores."""

    label = "Your own scores"

    def __init__(self, scores: Any, name: str = "scores") -> None:
        frame = _frame(scores, name).rename(index=str, columns=str)
        if odd := frame.index.symmetric_difference(frame.columns).tolist():
            raise InputError(f"“{name}” needs each id as a row and as a column, unlike {_listed(odd)}.")
        square = frame[frame.index.unique()]
        square = type(square)(numbers(square, name), square.index, square.columns)
        blank = square.isna() & (square.index.to_numpy()[:, None] == square.columns.to_numpy())
        super().__init__(square.mask(blank, square.max(axis=None)), name)
        self.symmetric = np.allclose(self.rows, self.rows.T)

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return self.rows[np.ix_(a, b)]


def from_file(kind: type[Vectors | Scores], name: str, data: bytes) -> Method:
    """The vectors or scores in a file, called by the file's name."""
    return kind(read_numbers(name, data), stem(name))


def supplied(given: Any, name: str | None = None) -> Method:
    """The method that a function, a mapping or a DataFrame stands for."""
    if callable(given):
        return Function(given, name)
    frame = _frame(given, name or "The method")
    is_matrix = not isinstance(frame.columns[0], int) or set(frame.index) == set(frame.columns)
    if is_matrix and set(map(str, frame.index)) & set(map(str, frame.columns)):
        return Scores(frame, name or "scores")
    return Vectors(frame, name or "vectors")


def _frame(given: Any, name: str) -> DataFrame:
    from pandas import DataFrame, Series

    frame = given if isinstance(given, DataFrame) else DataFrame()
    if "id" in frame.columns and "id" not in frame.index:
        frame = frame.set_index("id")
    if isinstance(given, Mapping | Series):
        rows = [row if isinstance(row, Mapping) else Series(np.ravel(row)) for _, row in given.items()]
        frame = DataFrame(rows).set_axis(list(given.keys()))
    if frame.empty:
        raise InputError(
            f"“{name}” must be keyed by id, as in dict(zip(ids, vectors)) or a DataFrame's index."
        )
    return frame


def _finite(table: Any, name: str, ids: Any = None) -> np.ndarray:
    found = numbers(table, name)
    if (bad := ~np.isfinite(found).all(axis=1)).any():
        where = "" if ids is None else f" for {_listed(ids[bad])}"
        raise InputError(f"“{name}” gives a missing or infinite number{where}.")
    return found


def _listed(ids: Any) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(f"“{story}”" for story in list(ids)[:_MOST_NAMED]) + more
