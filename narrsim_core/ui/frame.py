"""The frame around every page: navigation, the sidebar's choices, and errors as messages."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import streamlit as st

from narrsim_core.datasets import catalog
from narrsim_core.encoders.remote import Unasked, allowing
from narrsim_core.errors import NarrsimError
from narrsim_core.index.space import Space
from narrsim_core.lens.checkpoint import checkpoint_stamp
from narrsim_core.lens.services import destinations
from narrsim_core.present.wording.labels import mask_label
from narrsim_core.settings import Settings
from narrsim_core.stories import Corpus
from narrsim_core.text.masks import masks_for
from narrsim_core.ui import extractor_choice, jobs
from narrsim_core.ui.state import arrived, choice, running
from narrsim_core.ui.text import add_style, literal

PAGES = {
    "Home": ("app.py", "home"),
    "Compare": ("pages/compare.py", "compare_arrows"),
    "Search": ("pages/search.py", "search"),
    "Variants": ("pages/variants.py", "workspaces"),
    "Data": ("pages/data.py", "database"),
    "Glossary": ("pages/glossary.py", "dictionary"),
    "Retrieval study": ("pages/retrieval_study.py", "science"),
    "Name mask": ("pages/name_mask.py", "visibility_off"),
    "Cases": ("pages/cases.py", "fact_check"),
    "LENS graph": ("pages/lens_graph.py", "hub"),
    "LENS evaluation": ("pages/lens_evaluation.py", "monitoring"),
}
_FIRST_FOR_RESEARCH = "Retrieval study"
_STYLE, _SCRIPT = (Path(__file__).with_name(f"frame.{kind}").read_text("utf-8") for kind in ("css", "js"))


class _StoppedError(Exception):
    """Raised by `stop`."""


@dataclass(frozen=True)
class App:
    """What the sidebar has chosen. `mask` is the one that “without names” means."""

    space: Space
    mask: str

    @property
    def corpus(self) -> Corpus:
        return self.space.corpus

    @property
    def settings(self) -> Settings:
        return self.space.settings

    @property
    def plain_mask(self) -> str:
        """The mask for plain text, which has no tagged entities: there, all names are hidden."""
        return "all" if self.mask == "entities" else self.mask

    @property
    def key(self) -> tuple[object, ...]:
        """Identifies the corpus and settings, for the key of a job."""
        return self.corpus.name, self.corpus.digest, self.settings, checkpoint_stamp(self.settings.checkpoint)

    @property
    def query(self) -> dict[str, str]:
        """The part of a link that restores these choices."""
        return {"corpus": self.corpus.name, "mask": self.mask}


@contextmanager
def frame(page: str, heading: str) -> Iterator[App]:
    """Draw the sidebar and heading. A `NarrsimError` inside the block becomes a message."""
    st.set_page_config(f"{page} · narrsim", "📖", layout="wide")
    add_style()
    st.html(f"<style>{_STYLE}</style>")
    with st.sidebar.container(key="navigation"):
        for name in PAGES:
            if name == _FIRST_FOR_RESEARCH:
                literal("For research", "small section")
            link(name, name)
    st.sidebar.html(f"<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)
    st.title(heading, anchor=False)
    with running(page) as run, allowing(()):
        if page not in ("Home", "Data", "Glossary"):
            _stop_if_the_link_needs_another_corpus()
        run.top = st.container()
        with st.sidebar:
            app = _sidebar()
        run.texts = len(app.corpus)
        with run.top:
            for place in destinations(app.settings):
                literal(f"The {place.role} is {place.service}. Nothing is sent until you allow it.", "small")
        with messages(), suppress(_StoppedError):
            yield app
        jobs.show_other_jobs(link)


def stop() -> NoReturn:
    """End the page here. Unlike `st.stop`, this still lists the jobs and updates the URL."""
    raise _StoppedError


@contextmanager
def messages() -> Iterator[None]:
    """Show a `NarrsimError` from the block, and let the rest of the page go on."""
    try:
        yield
    except NarrsimError as error:
        literal(str(error), "error")
    except Unasked as unasked:
        literal(f"This part needs {unasked.destination.service}, and nothing was sent.", "warning")


def link(page: str, label: str, **query: str) -> None:
    """A link to another page that keeps the session, and so any pasted text."""
    script, icon = PAGES[page]
    st.page_link(script, label=label, icon=f":material/{icon}:", query_params=query)


def _stop_if_the_link_needs_another_corpus() -> None:
    """Any other corpus would show something else under the same link."""
    if (asked := arrived("corpus")) is not None and asked not in catalog.corpus_names():
        literal(
            f"This link needs the corpus “{asked}”, which is not on this machine. Fetch or import it on the "
            "Data page, then open the link again.",
            "warning",
        )
        link("Data", "Go to Data")
        st.stop()


def _sidebar() -> App:
    name = choice(
        "Corpus",
        catalog.corpus_names(),
        "corpus",
        stored=True,
        help="The stories that are searched, grouped and studied. Add your own on the Data page.",
    )
    try:
        corpus = _corpus(name, catalog.stamp(name))
    except NarrsimError as error:
        literal(f"{error} The demo corpus is shown instead.", "error")
        corpus = _corpus("demo", "")
    masks = masks_for(annotated=corpus.annotated)[:0:-1]
    mask = choice(
        "Mask for names",
        masks,
        "mask",
        show=mask_label,
        help="Which names the research methods hide when they are run without names. The verdict on a plot "
        "never sees a name, whatever is chosen here.",
    )
    encoder = extractor_choice.encoder()
    with st.expander("Story graphs (LENS)"):
        extractor, checkpoint = extractor_choice.choose()
    if mask == "entities":
        st.caption("Plain text has no tagged entities, so Compare and Search use “all”.")
    if st.session_state.get("services") != (encoder, extractor):
        st.session_state["services"] = (encoder, extractor)
        jobs.stop_sending()
    settings = Settings(encoder=encoder, extractor=extractor, checkpoint=checkpoint)
    return App(_space(corpus, corpus.name, corpus.digest, settings), mask)


@st.cache_resource(max_entries=4, show_spinner="Opening the corpus")
def _corpus(name: str, stamp: object) -> Corpus:
    return catalog.open_corpus(name)


@st.cache_resource(max_entries=4, show_spinner=False)
def _space(_corpus: Corpus, name: str, digest: str, settings: Settings) -> Space:
    return Space(_corpus, settings)
