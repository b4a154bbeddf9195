"""The stories of a corpus that are nearest to one story, each with its best passage."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.index import shortlist
from narrsim_core.index.index import Index
from narrsim_core.index.scale import Scale
from narrsim_core.index.space import Space
from narrsim_core.methods import OneMethod
from narrsim_core.plot import model
from narrsim_core.plot.profile import profiles
from narrsim_core.plot.verdict import Judgement, judge_all
from narrsim_core.stories import Story, Where
from narrsim_core.tasks.compare.background import background, scale_space
from narrsim_core.tasks.search.passages import by_meaning, by_words
from narrsim_core.text.cautions import check_story
from narrsim_core.text.document import Document

if TYPE_CHECKING:
    from pandas import DataFrame

CLEAR_HIT = 0.05


@dataclass(frozen=True)
class Hit:
    """`passage` is the hit's sentence nearest to any of the query's, and `query_passage` that one.

    `score` ranks the hits, and includes any hubness correction. `percentile` is the pair's own, among
    the corpus's unrelated pairs; a tiny corpus has too few to give one, and a calibrated score needs none.
    The verdicts on plot and setting are Compare's. A method that loads no model gives none.
    """

    id: str
    title: str
    score: float
    percentile: float | None
    family: str | None
    passage: str
    query_passage: str
    verdict: str | None = None
    plot_score: float | None = None
    setting: str | None = None


@dataclass(frozen=True)
class Search:
    """Hits, the best first. `chance` is how often a search's best unrelated story does as well as that."""

    hits: list[Hit]
    chance: float | None
    method: str
    backends: dict[str, str]
    warnings: list[str]
    searched: int = 1

    @property
    def clear(self) -> list[Hit]:
        """The hits with the same plot whose odds still pass even when shared among the `searched` stories."""
        needed = self.searched / (self.searched + 1)
        return [hit for hit in self.hits if hit.verdict == "same" and (hit.plot_score or 0) >= needed]

    def to_dict(self) -> dict[str, Any]:
        """What `narrsim search --json` prints."""
        return asdict(self)

    def to_frame(self) -> "DataFrame":
        """A row for each hit."""
        from pandas import DataFrame

        return DataFrame(map(asdict, self.hits), columns=[field.name for field in fields(Hit)])


def search_corpus(
    space: Space, story: Story, method: OneMethod = "fusion", top: int = 10, where: Where | None = None
) -> Search:
    """Rank the corpus, as plain text, against `story`. A story of the corpus is not its own hit."""
    if top < 1:
        raise InputError(f"Ask for at least one hit, not {top}.")
    corpus, index, warnings = space.corpus, space.index(method), check_story(story)
    among = np.array(corpus.matching(where or ()))
    chosen, scores = index.method, index.candidates([story], among)[0]
    if index.shortlists and top >= shortlist.SHORTLIST:
        top = shortlist.SHORTLIST - 1
        warnings.append(
            f"In a corpus this large, {chosen.name} scores a shortlist, so only {top} hits are given."
        )
    ranked = among[np.argsort(-scores[among], kind="stable")][: top + 1]
    places = [place for place in ranked.tolist() if place != corpus.place(story)][:top]
    if chosen.published and not np.any(scores[places] > 0):
        warnings.append("No story shares a word with this one, so the order of the hits means nothing.")
    stories = [corpus.stories[place] for place in places]
    judged: Sequence[Judgement | None] = [None] * len(stories)
    backends = chosen.backends()
    if chosen.needs:
        mine, *theirs = profiles([Document.of(one) for one in (story, *stories)])
        judged = judgements = judge_all([(mine, profile) for profile in theirs])
        passages, backends = list(map(by_meaning, judgements)), backends | model.backends()
    else:
        passages = by_words(chosen, [story, *stories])
    asked, is_scale = Document.of(story).originals, not chosen.calibrated and scale_space(space) is space
    hits: list[Hit] = []
    for place, hit, (own, other), judgement in zip(places, stories, passages, judged, strict=True):
        score, percentile = float(scores[place]), None
        if is_scale:
            scale = background(space, story, hit).of(chosen)
            percentile = scale.percentile(chosen, score + index.handicap[place])
            warnings += [] if hits else scale.warnings
        found = Hit(
            hit.id, hit.title, score, percentile, hit.family, Document.of(hit).originals[other], asked[own]
        )
        if judgement:
            plot = judgement.plot
            found = replace(
                found, verdict=plot.verdict, plot_score=plot.score, setting=judgement.setting.verdict
            )
        hits.append(found)
    chance = None
    if hits and is_scale and corpus.families:
        chance = _chance(space, index, story, hits[0].score, len(among))
    return Search(hits, chance, str(chosen), backends, warnings, len(among))


def _chance(space: Space, index: Index, story: Story, score: float, tries: int) -> float:
    """Measured on the sample, and scaled to the number of stories that were tried.

    A long query scores high with everything. So the top hit is judged twice, by its score and by its
    lead over the query's other scores, and the less impressive counts.
    """
    handicap = index.handicap[space.texts.sample]
    row = index.against_sample(index.features_of([story]), 1) - handicap

    def measure() -> list[Scale]:
        both = (index.sample_scores, (index.sample_scores + index.unseen_scores(space.groups)) / 2)
        rows = zip(*(table - handicap for table in both), space.unrelated, strict=True)
        found = [(own[far], new[far]) for own, new, far in rows if far.any()]
        return list(
            map(Scale, np.transpose([(_lead(own.max(), own), own.max(), new.max()) for own, new in found]))
        )

    leads, members, unseen = space.texts.once(("best unrelated", index, space.corpus.digest), measure)
    best = unseen if space.is_unseen(story) else members
    beaten = min(best.percentile(score), leads.percentile(_lead(score, row)))
    return float(1 - beaten ** (tries / len(space.texts.sample)))


def _lead(best: float, scores: np.ndarray) -> float:
    middle, high = np.quantile(scores, [0.5, 0.9])
    return float((best - middle) / max(high - middle, 1e-9))
