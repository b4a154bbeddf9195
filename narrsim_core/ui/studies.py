"""Studies for the pages: run once in the background, with the lexical part shown first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import streamlit as st

from narrsim_core.index.space import Space
from narrsim_core.methods import known_methods
from narrsim_core.methods.base import Method
from narrsim_core.present.wording.labels import method_label
from narrsim_core.settings import ACTS, SEED
from narrsim_core.tasks.study.design import Design
from narrsim_core.tasks.study.plans import RELEASED
from narrsim_core.tasks.study.run import Study, run_study
from narrsim_core.text.masks import masks_for
from narrsim_core.ui.filters import Filter, choose_filter
from narrsim_core.ui.frame import App
from narrsim_core.ui.jobs import background, jobs
from narrsim_core.ui.own_methods import Own, own_methods
from narrsim_core.ui.state import choice
from narrsim_core.ui.text import literal

HOW = (
    "Stories that tell the same plot are [relatives], and make a [family]. Each story in turn is the "
    "[query]: a [method] is right if it ranks a relative first among all the other stories."
)
_SPLITS = {
    "pilot": "Four fifths; the rest tune the methods",
    "all": "All",
}


@dataclass(frozen=True)
class Setup:
    """What the study pages share, and their links carry."""

    filter: Filter
    design: Design
    acts: int

    @property
    def app(self) -> App:
        """The sidebar's choices, with only the stories that the filter keeps."""
        return self.filter.app

    @property
    def query(self) -> dict[str, str]:
        """The part of a link that restores this."""
        design = {"split": self.design.split, "study_acts": str(self.acts), "seed": str(self.design.seed)}
        return self.app.query | self.filter.query | design

    def method_names(self) -> list[str]:
        """The user's own methods, then every other under every mask that this corpus allows."""
        corpus = self.app.corpus
        general = [method for method in known_methods().values() if method.general]
        names = [str(method(mask)) for method in general for mask in masks_for(annotated=corpus.annotated)]
        released = [RELEASED] if corpus.predictions and self.design.split == "pilot" else []
        return [*own_methods(), *names, *released]

    def study(self, names: Sequence[str], *, by: str | None = None) -> Study | None:
        """The study of exactly these methods, sliced `by` a column."""
        space, given = Space(self.app.corpus, replace(self.app.settings, acts=self.acts)), _resolved(names)
        methods: list[str | Method] = [one.method if isinstance(one, Own) else one for one in given]
        return background(
            "Slicing the study" if by else "Running the study",
            self._key(names, by),
            lambda: run_study(space, methods, self.design, by),
            private=_has_own(names),
        )

    def best_so_far(self, names: Sequence[str], interim: Sequence[str]) -> Study | None:
        """The study of `names`; until that is ready, or if it cannot be, that of the lexical `interim`."""
        if not self.app.corpus.annotated:  # In plain text, people's names are found by the parser.
            interim = [name for name in interim if not name.endswith(":characters")]
        ready = hasattr(jobs(private=_has_own(names)).get(self._key(names, None)), "result")
        if ready or list(names) == list(interim) or not interim:
            return self.study(names)
        if (early := self.study(interim)) is None:
            return None
        if study := self.study(names):
            return study
        literal("Only the quick methods are shown, as the others are not ready.", "small")
        return early

    def _key(self, names: Sequence[str], by: str | None) -> tuple[object, ...]:
        return "study", self.app.key, _resolved(names), self.design, self.acts, by


def choose_setup(app: App) -> Setup:
    """A popover with the filter, the split, the number of acts and the seed."""
    with st.popover("Filter and settings", icon=":material/tune:"):
        chosen = choose_filter(app)
        split = choice(
            "Families to test on (split)",
            list(_SPLITS),
            "split",
            show=_SPLITS.__getitem__,
            help="A method with a weight to tune never sees the families that it is tested on.",
        )
        acts = choice(
            "Acts in a story",
            [str(acts) for acts in ACTS],
            "study_acts",
            default="3",
            help="Methods that go act by act cut each story into this many equal blocks of sentences.",
        )
        asked = st.query_params.get("seed", "")
        known = [str(SEED), asked if asked.isdecimal() else "", st.session_state.get("seed", "")]
        seed = choice(
            "Random seed",
            list(dict.fromkeys(filter(None, known))),
            "seed",
            accept_new_options=True,
            help="Type another number to draw the families again.",
        )
    return Setup(chosen, Design(split, int(seed) if seed.isdecimal() and len(seed) < 20 else -1), int(acts))


def choose_method(label: str, names: Sequence[str], key: str, default: str) -> str:
    """One of `names`, each shown by what it does."""
    return choice(label, names, key, default=default, show=method_label)


def _resolved(names: Sequence[str]) -> tuple[str | Own, ...]:
    return tuple(own_methods().get(name, name) for name in names)


def _has_own(names: Sequence[str]) -> bool:
    return any(name in own_methods() for name in names)
