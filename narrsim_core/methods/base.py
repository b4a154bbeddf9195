"""What a similarity method is: stories to features, and two sets of features to scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, wraps
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.settings import Settings
from narrsim_core.store.cache import Arrays
from narrsim_core.stories import Corpus, Story
from narrsim_core.text.document import Document, View, views

if TYPE_CHECKING:
    from scipy.sparse import csr_array

T = TypeVar("T")

# Anything with a row for each story, where `features[array of places]` selects rows.
Features = Any

FIRST, SECOND = np.array([0]), np.array([1])


class Fitting(Protocol):
    """What a method may know of a corpus: its texts, and never a label. `index.Texts` has the details."""

    stories: Sequence[Story]
    sample: np.ndarray

    def once(self, name: Hashable, make: Callable[[], T]) -> T: ...
    def stored(self, name: object, make: Callable[[], Arrays]) -> Arrays: ...
    def fitted(self, method: Method) -> Method: ...
    def spread(self, method: Method) -> tuple[float, float]: ...


class Method(ABC):
    """One way to score pairs of stories, under one mask. A subclass with a `name` can be asked for by it."""

    named: ClassVar[dict[str, type[Method]]] = {}

    name: str
    mask, settings, tagged = "none", Settings(), False  # For a subclass that skips `__init__`.
    label: str = ""  # What it does, in a few words.
    needs: tuple[str, ...] = ()  # Of `encoder`, `lens` and `checkpoint`. With none, it counts words.
    symmetric = True
    hubness = False  # Whether its rankings are corrected for stories that resemble everything.
    rough: type[Method] | None = None  # The quick method that draws up this costly one's shortlist.
    control: str | None = None  # The method that a study tests it against.
    ordered = False  # Whether it differs from its control by heeding the order of events.
    published = False  # Whether it is the published study's, and so reads a tagger's tokens in a study.
    general = True  # Whether it can score any story, and not only the corpus's own.
    blind = False  # Whether it never sees a name, so that the mask changes nothing.
    calibrated = False  # Whether its score is a probability, and so needs no scale.
    top_only = False  # Whether it names a top hit and ranks nothing else.

    def __init_subclass__(cls) -> None:
        if name := vars(cls).get("name"):
            if name in Method.named and Method.named[name].__module__.startswith(f"{__package__}."):
                raise InputError(f"narrsim has a method called “{name}”. Give yours another name.")
            Method.named[name] = cls
        if not cls.__module__.startswith(f"{__package__}."):
            cls.name = getattr(cls, "name", cls.__name__)
            for step, check in (("features", _as_rows), ("score", _as_table)):
                if step in vars(cls):
                    setattr(cls, step, check(vars(cls)[step]))

    def __init__(self, mask: str = "none", settings: Settings | None = None) -> None:
        self.mask, self.settings, self.tagged = mask, settings or Settings(), mask == "entities"

    def fit(self, corpus: Fitting) -> None:
        """Learn what is needed from a corpus's texts."""
        self.corpus = corpus

    @abstractmethod
    def features(self, stories: Sequence[Story]) -> Features:
        """What `score` compares. A story's row depends on no other of `stories`."""

    @abstractmethod
    def score(self, a: Features, b: Features) -> np.ndarray:
        """A finite score for each story of `a` against each of `b`; higher is more alike."""

    def explain(self, a: Story, b: Story) -> dict[str, float]:
        """The parts of one pair's score, by what they stand for. They add up to it."""
        both = self.features([a, b])
        return {self.label or self.name: float(self.score(both[FIRST], both[SECOND])[0, 0])}

    def corpus_features(self) -> Features:
        """The fitted corpus's features. Override where `fit` has left a quicker way to them."""
        return self.features(self.corpus.stories)

    def as_unseen(self, features: Features, kin: csr_array) -> Features:
        """Some of the corpus's `features`, as if each one's row of `kin` had been left out of `fit`."""
        return features

    def vectors(self, stories: Sequence[Story]) -> np.ndarray | None:
        """One dense row a story, if this method has such a thing."""
        return None

    def backends(self) -> dict[str, str]:
        """The models behind the scores, by their role, as shown to the user."""
        return {}

    def identity(self) -> object:
        """Whatever changes its scores, besides its class, its mask and the texts."""
        return None

    def rivals(self, present: Iterable[Method]) -> list[str]:
        """The methods that a study tests it against, if they are `present`."""
        return [self.masked(self.control)] if self.control else []

    def prepare_study(self, corpus: Corpus) -> None:
        """Take what was released with the corpus that is about to be studied."""
        self.tagged |= self.published and corpus.annotated

    def views(self, stories: Sequence[Story]) -> Iterator[View]:
        """Each story as this method sees it."""
        return views([Document.of(story, tagged=self.tagged) for story in stories], self.mask)

    def sibling(self, kind: type[Method]) -> Method:
        """A method of another kind that reads stories as this one does."""
        other = kind(self.mask, self.settings)
        other.tagged = self.tagged
        return other

    def masked(self, name: str) -> str:
        """`name`, written with this method's mask."""
        return name if self.mask == "none" else f"{name}:{self.mask}"

    @property
    def cacheable(self) -> bool:
        """Whether its results may be kept on disk: cache keys cover only narrsim's own code."""
        return self.__module__.startswith(f"{__package__}.")

    @cached_property
    def key(self) -> Hashable:
        """Equal for two methods that give equal scores. One with arguments of its own equals no other."""
        known = self.cacheable or type(self).__init__ is Method.__init__
        return (type(self), self.mask, self.tagged, self.identity() if known else object())

    def __str__(self) -> str:
        return self.masked(self.name)


def numbers(table: Any, name: str) -> np.ndarray:
    """What a researcher's own method gives, as floats."""
    try:
        return np.array(table.toarray() if hasattr(table, "toarray") else table, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"“{name}” gives something that is not a number: {error}.") from error


def _as_rows(features: Callable[..., Features]) -> Callable[..., Features]:
    """Lets an outside method's `features` be a plain list, of anything."""

    @wraps(features)
    def rows(self: Method, stories: Sequence[Story]) -> Features:
        found = features(self, stories)
        if not isinstance(found, list | tuple):
            return found
        alike = all(isinstance(row, Real | np.ndarray) for row in found) and len({*map(np.shape, found)}) == 1
        return np.array(found) if alike else np.fromiter(found, object)

    return rows


def _as_table(score: Callable[..., Any]) -> Callable[..., np.ndarray]:
    """Checks an outside method's scores. A missing one would pass for a first rank."""

    @wraps(score)
    def table(self: Method, a: Features, b: Features) -> np.ndarray:
        found = numbers(score(self, a, b), self.name)
        rows = [getattr(side, "shape", [size])[0] for side, size in zip((a, b), found.shape, strict=False)]
        if found.ndim != 2 or list(found.shape) != rows:
            raise InputError(
                f"“{self.name}” gives scores of the shape {found.shape}. Its score(a, b) must give a row for "
                "each story of a, and a column for each of b."
            )
        if not np.isfinite(found).all():
            raise InputError(f"“{self.name}” gives a missing or infinite number.")
        return found

    return table


class Bundle:
    """Several kinds of features for the same stories."""

    def __init__(self, parts: Iterable[Features]) -> None:
        self.parts = list(parts)

    def __getitem__(self, places: np.ndarray) -> Bundle:
        return Bundle(part[places] for part in self.parts)


class Blend(Method):
    """A weighted sum of other methods' scores.

    If `standardised`, each is first put in standard deviations of the corpus's pairs. A study tries the
    weights in `grid` for the last part, and keeps the best on its development queries.
    """

    weights: ClassVar[dict[str, float]]
    standardised = False
    grid: tuple[float, ...] = ()

    @abstractmethod
    def parts(self) -> list[Method]:
        """A method for each of `weights`."""

    def fit(self, corpus: Fitting) -> None:
        super().fit(corpus)
        self.channels = [corpus.fitted(part) for part in self.parts()]
        self.spreads = [corpus.spread(part) if self.standardised else (0.0, 1.0) for part in self.channels]

    def features(self, stories: Sequence[Story]) -> Bundle:
        return Bundle(channel.features(stories) for channel in self.channels)

    def shares(self, a: Bundle, b: Bundle) -> list[np.ndarray]:
        """Each part's weighted score."""
        return self.weighted(c.score(x, y) for c, x, y in zip(self.channels, a.parts, b.parts, strict=True))

    def weighted(self, scores: Iterable[np.ndarray]) -> list[np.ndarray]:
        """Each part's own `scores` as its share of the sum."""
        parts = zip(self.weights.values(), self.spreads, scores, strict=True)
        return [weight * (part - mean) / deviation for weight, (mean, deviation), part in parts]

    def score(self, a: Bundle, b: Bundle) -> np.ndarray:
        return np.asarray(sum(self.shares(a, b)))

    def explain(self, a: Story, b: Story) -> dict[str, float]:
        both = self.features([a, b])
        return {
            name: s.item()
            for name, s in zip(self.weights, self.shares(both[FIRST], both[SECOND]), strict=True)
        }

    def backends(self) -> dict[str, str]:
        return {role: name for part in self.parts() for role, name in part.backends().items()}

    def identity(self) -> object:
        return tuple(part.key for part in self.parts())
