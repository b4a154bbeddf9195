"""The pilot's TF-IDF space, extended so that a pasted story's new words count.

On the corpus it equals scikit-learn's `TfidfVectorizer(ngram_range=(1, 2), stop_words="english",
min_df=2, max_df=0.95, sublinear_tf=True)`. A term too rare for that vocabulary still counts for
any pair that shares it, as it would have if the pair had been in the corpus. A single word that
the corpus has never seen always counts, so that two foreign texts do not look alike by default.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, filterfalse

import numpy as np
from scipy import sparse

from narrsim_core.store.cache import Arrays
from narrsim_core.text.sentences import act_bounds
from narrsim_core.text.words import STOP_WORDS

TOKEN = re.compile(r"\w\w+")
SMALL_CORPUS = 20  # Below this, bounds on document frequency would empty the vocabulary.
_MIN_STORIES, _MAX_SHARE = 2, 0.95
_BLOCK = 2000  # Stories counted at once. A larger corpus also keeps its weights in single precision.
_SHIFT = 32  # A term is its first word's number, shifted, plus its second word's number, if any.


@dataclass(frozen=True)
class Bags:
    """TF-IDF weights with `acts` rows a story, and each row's squared length.

    `rare` terms count only where a pair shares them.
    """

    core: sparse.csr_array
    rare: sparse.csr_array
    squares: np.ndarray
    acts: int

    def __getitem__(self, places: np.ndarray) -> Bags:
        rows = (np.asarray(places)[:, None] * self.acts + np.arange(self.acts)).ravel()
        return Bags(self.core[rows], self.rare[rows], self.squares[rows], self.acts)

    @cached_property
    def core_by_term(self) -> sparse.csr_array:
        """So that many queries cost only the terms that they have."""
        return self.core.T.tocsr()

    @cached_property
    def rare_by_term(self) -> sparse.csr_array:
        return self.rare.T.tocsr()

    def cosines(self, b: Bags) -> np.ndarray:
        """Cosines by (story here, its act, story of `b`, its act). An empty act has cosine 0."""
        core, rare = _narrowed(self.core, b.core.shape[1]), b.rare_by_term
        is_one = core.shape[0] == self.acts  # One pass is quick, and spares a second copy of the corpus.
        dots = (b.core @ core.T.toarray()).T if is_one else (core @ b.core_by_term).toarray()
        result = dots / np.sqrt(np.maximum(np.outer(self.squares, b.squares), 1e-18))
        # A rare term has one idf, but its count may differ between the two sides.
        mine = _narrowed(self.rare, rare.shape[0])
        used = np.unique(mine.indices)
        mine, theirs = mine[:, used], rare[used]
        shared = (mine @ theirs).tocoo()
        if shared.nnz:
            rows, columns = shared.coords
            left = self.squares[rows] + (mine.power(2) @ theirs.sign())[rows, columns]
            right = b.squares[columns] + (mine.sign() @ theirs.power(2))[rows, columns]
            result[rows, columns] = (dots[rows, columns] + shared.data) / np.sqrt(left * right)
        return result.reshape(-1, self.acts, result.shape[1] // b.acts, b.acts)


def _narrowed(matrix: sparse.csr_array, width: int) -> sparse.csr_array:
    if matrix.shape[1] > width:
        return matrix[:, :width]
    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), (matrix.shape[0], width))


class Lexicon:
    """The vocabulary of a `numbered` corpus, and its weights."""

    def __init__(self, corpus: Arrays) -> None:
        self._corpus = corpus
        self._own: dict[int, Bags] = {}
        self._words = _unpack(self._corpus["words"])
        self._numbers = dict(zip(self._words, count(1)))
        self._terms, stories, size = np.zeros(0, np.int64), np.zeros(0, np.int32), len(corpus["units"])
        for block in _blocks(corpus):
            terms, counts = _counts(block, 1)
            self._terms, places = np.unique(np.append(self._terms, terms), return_inverse=True)
            stories = np.bincount(places, np.append(stories, np.bincount(counts.indices))).astype(np.int32)
        self._precision = np.float64 if size <= _BLOCK else np.float32
        self._size, self._stories, small = size, stories, size < SMALL_CORPUS
        self._is_core = small | (stories >= _MIN_STORIES)
        self._rare_idf = _idf(max(size, _MIN_STORIES), _MIN_STORIES)
        self._idf = np.where(self._is_core, _idf(size, stories), self._rare_idf)
        self._idf[(stories > _MAX_SHARE * size) & (not small)] = 0

    def own(self, acts: int) -> Bags:
        """The corpus's own weights."""
        if acts not in self._own:
            parts = [self._bags(block, acts)[0] for block in _blocks(self._corpus)]
            core, rare = (
                sparse.vstack([part.core for part in parts]),
                sparse.vstack([part.rare for part in parts]),
            )
            self._own[acts] = Bags(core, rare, np.concatenate([part.squares for part in parts]), acts)
        return self._own[acts]

    def bags(self, stories: Iterable[list[str]], acts: int) -> Bags:
        """The weights of any stories."""
        return self._bags(numbered(stories, self._numbers), acts)[0]

    def as_unseen(self, bags: Bags, kin: sparse.csr_array) -> Bags:
        """Some of the corpus's `bags`, weighted as if each one's row of `kin` were not in it."""
        weights = (bags.core + bags.rare).tocoo()
        if not weights.nnz:
            return bags
        rows, columns = weights.coords
        relatives = np.unique(kin.indices)
        whole = self.own(1)[relatives]
        own = kin[:, relatives] @ (whole.core + whole.rare).sign()
        own.sort_indices()
        others, counts = (
            self._stories[columns] - own[rows // bags.acts, columns],
            weights.data / self._idf[columns],
        )
        counted = (others >= _MIN_STORIES) | ((others == 0) & (self._terms[columns] % (1 << _SHIFT) == 0))
        # Whoever shares a term is unseen too, and is not among the others.
        alone, shared = (counts * _idf(self._size, np.maximum(n, _MIN_STORIES)) for n in (others, others - 1))
        squares = np.maximum(np.bincount(rows, counted * alone**2, weights.shape[0]), 1)
        core = sparse.csr_array((shared, (rows, columns)), weights.shape)
        return Bags(core, sparse.csr_array(weights.shape), squares, bags.acts)

    def shared_terms(self, pair: Iterable[list[str]]) -> dict[str, float]:
        """Each shared term with its part of the pair's cosine, the largest first."""
        both = numbered(pair, self._numbers)
        bags, unseen = self._bags(both, 1)
        weights = bags.core + bags.rare
        products = (weights[[0]] * weights[[1]]).tocoo()
        if not products.nnz:
            return {}
        first, second = np.array([0]), np.array([1])
        shares = products.data * bags[first].cosines(bags[second]).item() / products.data.sum()
        words, terms = ["", *self._words, *_unpack(both["words"])], np.append(self._terms, unseen)
        pairs = (divmod(int(term), 1 << _SHIFT) for term in terms[products.coords[1]])
        named = zip((f"{words[x]} {words[y]}".strip() for x, y in pairs), shares.tolist(), strict=True)
        return dict(sorted(named, key=lambda term: (-term[1], term[0])))

    def _bags(self, numbered: Arrays, acts: int) -> tuple[Bags, np.ndarray]:
        distinct, counts = _counts(numbered, acts)
        columns = np.searchsorted(self._terms, distinct)
        new = columns == len(self._terms)
        new[~new] = self._terms[columns[~new]] != distinct[~new]
        unseen = distinct[new]
        columns[new] = len(self._terms) + np.arange(len(unseen))
        # Weights are looked up for the terms in use only: the vocabulary may have millions.
        idf, is_core = np.full(len(distinct), self._rare_idf), distinct % (1 << _SHIFT) == 0
        idf[~new], is_core[~new] = self._idf[columns[~new]], self._is_core[columns[~new]]
        compact, shape = _weigh(counts, idf, is_core, acts), (counts.shape[0], len(self._terms) + len(unseen))
        core, rare = (
            sparse.csr_array(
                (part.data, columns[part.indices].astype(np.int32), part.indptr), shape, self._precision
            )
            for part in (compact.core, compact.rare)
        )
        return Bags(core, rare, compact.squares, acts), unseen


def numbered(stories: Iterable[list[str]], known: dict[str, int]) -> Arrays:
    """Every word as a number, with the count in each of a story's units, and of units in each story."""
    numbers = _Numbering(known)
    words, units = [], []
    lengths: list[int] = []
    for story in stories:
        pieces = [list(tokens(unit)) for unit in story]
        words.append(np.array([numbers[word] for piece in pieces for word in piece], np.int32))
        lengths += map(len, pieces)
        units.append(len(pieces))
    packed = np.frombuffer(" ".join(numbers.new).encode(), np.uint8)
    return {
        "numbers": np.concatenate(words),
        "lengths": np.array(lengths),
        "units": np.array(units),
        "words": packed,
    }


class _Numbering(dict[str, int]):
    """Numbers words from 1, going on from `known` without changing it."""

    def __init__(self, known: dict[str, int]) -> None:
        self.known = known
        self.new: list[str] = []

    def __missing__(self, word: str) -> int:
        if word not in self.known:
            self.new.append(word)
        self[word] = self.known.get(word, len(self.known) + len(self.new))
        return self[word]


def tokens(text: str) -> Iterable[str]:
    """The words of `text` that count."""
    return filterfalse(STOP_WORDS.__contains__, TOKEN.findall(text.lower()))


def _idf(size: int, stories: np.ndarray | int) -> np.ndarray:
    return np.log((1 + size) / (1 + stories)) + 1


def _unpack(words: np.ndarray) -> list[str]:
    return words.tobytes().decode().split()


def _terms(numbered: Arrays, acts: int) -> tuple[np.ndarray, np.ndarray]:
    """The row and the term of every word, and of every pair of neighbours within a row."""
    sizes = [end - start for units in numbered["units"].tolist() for start, end in act_bounds(units, acts)]
    rows = np.repeat(np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), numbered["lengths"])
    words = numbered["numbers"].astype(np.int64)
    together = rows[:-1] == rows[1:]
    pairs = (words[:-1][together] << _SHIFT) + words[1:][together]
    return np.concatenate([rows, rows[1:][together]]), np.concatenate([words << _SHIFT, pairs])


def _counts(numbered: Arrays, acts: int) -> tuple[np.ndarray, sparse.csr_array]:
    """The terms in use, and how often each row has each."""
    rows, terms = _terms(numbered, acts)
    distinct, columns = np.unique(terms, return_inverse=True)
    ones, shape = np.ones(len(rows), np.float32), (len(numbered["units"]) * acts, len(distinct))
    return distinct, sparse.coo_array((ones, (rows, columns.astype(np.int32))), shape).tocsr()


def _blocks(numbered: Arrays) -> Iterator[Arrays]:
    """`numbered`, `_BLOCK` stories at a time."""
    units, words = (np.append(0, numbered[name].cumsum()) for name in ("units", "lengths"))
    for start in range(0, len(units) - 1, _BLOCK):
        first, last = units[start], units[min(start + _BLOCK, len(units) - 1)]
        yield {
            "numbers": numbered["numbers"][words[first] : words[last]],
            "lengths": numbered["lengths"][first:last],
            "units": numbered["units"][start : start + _BLOCK],
        }


def _weigh(counts: sparse.csr_array, idf: np.ndarray, is_core: np.ndarray, acts: int) -> Bags:
    weights = (1 + np.log(counts.data, dtype=np.float64)) * idf[counts.indices]
    parts = []
    for kept in (is_core[counts.indices], ~is_core[counts.indices]):
        part = sparse.csr_array((weights * kept, counts.indices.copy(), counts.indptr.copy()), counts.shape)
        part.eliminate_zeros()
        parts.append(part)
    return Bags(parts[0], parts[1], parts[0].power(2).sum(axis=1), acts)
