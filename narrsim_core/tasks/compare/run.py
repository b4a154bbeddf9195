"""Two stories against each other: the verdict, which needs no corpus, and the way to the research scores."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from narrsim_core.errors import BackendError
from narrsim_core.index.space import Space
from narrsim_core.methods import Methods, parse_methods
from narrsim_core.methods.base import Method
from narrsim_core.plot import model
from narrsim_core.plot.episodes import Episode
from narrsim_core.plot.profile import profiles
from narrsim_core.plot.roles import Role
from narrsim_core.plot.verdict import Judgement, Order, Verdict, judge
from narrsim_core.settings import Settings
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.names import SharedNames, shared_names
from narrsim_core.tasks.compare.reading import Reading, read
from narrsim_core.tasks.compare.research import Research, Score, default_methods, research
from narrsim_core.text.cautions import check_story
from narrsim_core.text.document import Document, read_all

if TYPE_CHECKING:
    from pandas import DataFrame

_FEWEST_SENTENCES = 4  # With fewer, no order can pass a test.
_TOPICS = 6


@dataclass(frozen=True, repr=False)
class Answer:
    """All that follows from the two texts alone. `topics` are the most telling words that they share."""

    a: Story
    b: Story
    plot: Verdict
    setting: Verdict
    names: SharedNames
    topics: list[str]
    order: Order | None
    episodes: list[Episode]
    roles: list[Role]
    backends: dict[str, str]
    warnings: list[str]

    @cached_property
    def reading(self) -> Reading:
        """The answer in words."""
        return read(self.plot, self.setting, self.names, self.order, identical=self.a.text == self.b.text)

    def passages(self, episode: Episode) -> tuple[str | None, str | None]:
        """An episode as each story tells it."""
        a, b = (
            sentences and " ".join(Document.of(story).originals[sentences.start : sentences.stop])
            for story, sentences in ((self.a, episode.a), (self.b, episode.b))
        )
        return a or None, b or None

    def to_dict(self) -> dict[str, Any]:
        """The keys of `narrsim compare --json` that no corpus can change."""
        return {
            "reading": {"kind": self.reading.kind, "text": str(self.reading)},
            "plot": asdict(self.plot),
            "setting": {"score": self.setting.score, "verdict": self.setting.verdict, "topics": self.topics},
            "names": {"score": self.names.share, "shared": self.names.names},
            "episodes": [
                {"kind": episode.kind, "label": episode.label}
                | dict(zip("ab", self.passages(episode), strict=True))
                for episode in self.episodes
            ],
            "order_p": self.order and self.order.p,
            # Programs written for release 1.0 read the confidence as `percentile`.
            "roles": [
                {"a": role.a.name, "b": role.b.name}
                | dict.fromkeys(("confidence", "percentile"), role.strength)
                for role in self.roles
            ],
        }


class Comparison:
    """An `Answer` and the `Research` scores. Each is worked out when it is first asked for."""

    def __init__(self, space: Space, a: Story, b: Story, methods: dict[str, Method]) -> None:
        self.a, self.b, self._space, self._methods = a, b, space, methods
        self.needs_model = any(method.needs for method in methods.values())

    @cached_property
    def answer(self) -> Answer:
        return answer(self.a, self.b, required=self.needs_model)

    @cached_property
    def research(self) -> Research:
        return research(self._space, self.a, self.b, self._methods)

    @property
    def reading(self) -> Reading:
        return self.answer.reading

    @property
    def plot(self) -> Verdict:
        return self.answer.plot

    @property
    def setting(self) -> Verdict:
        return self.answer.setting

    @property
    def scores(self) -> dict[str, Score]:
        return self.research.scores

    @property
    def background(self) -> str:
        return self.research.background

    @property
    def backends(self) -> dict[str, str]:
        return self.answer.backends | self.research.backends

    @property
    def warnings(self) -> list[str]:
        return self.answer.warnings + self.research.warnings

    def to_dict(self) -> dict[str, Any]:
        """What `narrsim compare --json` prints, but for LENS's split."""
        notes = {"backends": self.backends, "warnings": self.warnings}
        return self.answer.to_dict() | self.research.to_dict() | notes

    def to_frame(self) -> DataFrame:
        """A row for each episode."""
        from pandas import DataFrame

        return DataFrame(self.answer.to_dict()["episodes"], columns=["kind", "label", "a", "b"])

    def __repr__(self) -> str:
        return f"<Comparison: {self.reading}>"


def compare_stories(space: Space, a: Story, b: Story, methods: Methods | None = None) -> Comparison:
    """Compare two stories as plain text. What was asked for by name is done now, so that it fails now.

    So a plain call fits no corpus, and one for word-counting `methods` loads no model.
    """
    check_story(a)
    check_story(b)
    chosen = parse_methods(default_methods() if methods is None else methods, space.settings)
    found = Comparison(space, a, b, chosen)
    if methods is not None or space.settings != Settings():
        _ = found.research
    if found.needs_model:
        _ = found.answer
    return found


def answer(a: Story, b: Story, *, required: bool = True) -> Answer:
    """The verdict and its evidence. Unless it is `required`, a missing encoder makes it unknown."""
    warnings = list(dict.fromkeys(check_story(a) + check_story(b)))
    documents, judgement = [Document.of(a), Document.of(b)], None
    try:
        judgement = judge(*profiles(documents))
        read_all(documents)
    except BackendError as error:
        if required and not judgement:
            raise
        lost = "are no episodes or roles" if judgement else "is no verdict"
        warnings.append(f"{error} Until then there {lost}, and names are known by capitals alone.")
        names = shared_names(*(Document.of(story, capitals=True).cast for story in (a, b)))
        episodes, roles = [], []
    else:
        names = shared_names(*(document.cast for document in documents))
        episodes = judgement.episodes
        roles = sorted(judgement.roles, key=lambda role: documents[0].cast.index(role.a))
    if not judgement:
        plot, setting = Verdict(0, "unknown", "The encoder is missing."), Verdict(0, "different")
        return Answer(a, b, plot, setting, names, [], None, [], [], {}, warnings)
    has_order = min(len(document.sentences) for document in documents) >= _FEWEST_SENTENCES
    order, verdicts = judgement.order if has_order else None, (judgement.plot, judgement.setting)
    return Answer(
        a, b, *verdicts, names, _topics(judgement), order, episodes, roles, model.backends(), warnings
    )


def _topics(judgement: Judgement) -> list[str]:
    mine, theirs = judgement.a.words, judgement.b.words
    return sorted(mine.keys() & theirs.keys(), key=lambda word: (-mine[word] * theirs[word], word))[:_TOPICS]
