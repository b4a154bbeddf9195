"""A study's queries one by one, by how two methods fared on them."""

from dataclasses import dataclass

from narrsim_core.methods.three_act import ThreeAct
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.terms import ActGrid
from narrsim_core.tasks.study.run import Study
from narrsim_core.text.document import Document
from narrsim_core.text.sentences import act_bounds

OUTCOMES = {
    (True, False): "fixed",
    (False, True): "broken",
    (True, True): "both right",
    (False, False): "both wrong",
}


@dataclass(frozen=True)
class Answer:
    """One method's answer: its top hit, the relative that it ranks highest, and that one's rank.

    The rank is None for a wrong released prediction, which ranks nothing else.
    """

    top: Story
    match: Story
    rank: int | None


@dataclass(frozen=True)
class Case:
    """`outcome` is `fixed` where method `a` is right and `b` is wrong, and `broken` the other way."""

    query: Story
    a: Answer
    b: Answer

    @property
    def outcome(self) -> str:
        return OUTCOMES[self.a.rank == 1, self.b.rank == 1]


def answers(study: Study, method: str) -> list[Answer]:
    """One method's answer to each test query."""
    stories, found, ranked = (
        study.corpus.stories,
        study.rankings[method],
        study.results[method].mrr is not None,
    )
    rows = zip(found.top.tolist(), found.match.tolist(), found.ranks.tolist(), strict=True)
    return [
        Answer(stories[top], stories[match], rank if ranked or rank == 1 else None)
        for top, match, rank in rows
    ]


def cases(study: Study, a: str, b: str) -> list[Case]:
    """Every test query under two of the study's methods."""
    queries = [study.corpus.stories[place] for place in study.queries.test]
    return [Case(*row) for row in zip(queries, answers(study, a), answers(study, b), strict=True)]


def case_acts(study: Study, method: str, query: Story, other: Story) -> ActGrid | None:
    """The acts of two stories as the study's `method` scored them, if it goes by acts."""
    if not isinstance(study.methods[method], ThreeAct):
        return None
    fitted = study.space.texts.fitted(study.methods[method])
    assert isinstance(fitted, ThreeAct)
    texts = [
        [" ".join(sentences[start:end]) for start, end in act_bounds(len(sentences), fitted.acts)]
        for sentences in (Document.of(story, tagged=fitted.tagged).originals for story in (query, other))
    ]
    return ActGrid(fitted.act_cosines(query, other), *texts)


def select(found: list[Case], outcome: str | None = None, title: str = "") -> list[Case]:
    """The cases with this outcome, whose query's title contains `title` in any letter case."""
    wanted = title.strip().casefold()
    return [
        case for case in found if outcome in (None, case.outcome) and wanted in case.query.title.casefold()
    ]
