"""The parts of the Search page."""

from dataclasses import asdict

import numpy as np
import streamlit as st

from narrsim_core.methods import known_methods
from narrsim_core.methods.base import Method
from narrsim_core.present.figures.corpus_map import corpus_map
from narrsim_core.present.wording.labels import family_names, method_label
from narrsim_core.present.wording.search import hit_score, hit_verdict
from narrsim_core.stories import Story
from narrsim_core.tasks.search import corpus_map as atlas
from narrsim_core.tasks.search.run import Search
from narrsim_core.tasks.study.plans import BASELINE
from narrsim_core.ui.display import chart, csv_button
from narrsim_core.ui.frame import App, link, stop
from narrsim_core.ui.jobs import background
from narrsim_core.ui.own_methods import upload_methods
from narrsim_core.ui.readiness import prepared
from narrsim_core.ui.state import arrived, choice, publish
from narrsim_core.ui.text import literal

_OTHER = "other"
_WAYS = {"plot": "By plot", "setting": "By setting", _OTHER: "By another method"}


def choose_method(app: App, label: str = "Search", key: str = "by") -> Method:
    """By plot, by setting, or by any method with names or without."""
    if arrived("method") is not None:
        st.session_state[key] = _OTHER
    way = choice(label, list(_WAYS), key, show=_WAYS.__getitem__, widget=st.segmented_control, required=True)
    known = {name: kind for name, kind in known_methods().items() if kind.general}
    if way != _OTHER:
        publish("method", None)
        publish("names", None)
        return known[way](settings=app.settings)
    menu, rest = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    with rest:
        words = {"count": "Count them", "ignore": "Hide them"}.__getitem__
        names = choice(
            "Names", ["count", "ignore"], "names", show=words, widget=st.segmented_control, required=True
        )
        own = {name: upload.method for name, upload in upload_methods().items()}
    with menu:
        name = choice("Method", [*own, *known], "method", default="fusion", show=method_label)
    return own.get(name) or known[name]("none" if names == "count" else app.plain_mask, app.settings)


def ready(app: App, method: Method) -> Method:
    """`method` once it is fitted on the corpus. Until a model is ready, TF-IDF stands in, and says so."""
    if not method.cacheable or prepared(app, app.space, [str(method)]):
        return method
    if not method.needs:
        stop()
    literal("That search is not ready, so for now these hits are by shared words (TF-IDF).", "warning")
    return known_methods()[BASELINE](method.mask)


def show_hits(app: App, story: Story, found: Search) -> None:
    """Each hit with its best passage, and a link to Compare."""
    families = family_names(app.corpus.stories)
    for rank, hit in enumerate(found.hits, 1):
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                literal(f"{rank}. {hit.title}", "title")
                link(
                    "Compare", "Compare", **app.query, **({} if story.private else {"a": story.id}), b=hit.id
                )
            if verdict := hit_verdict(hit):
                literal(verdict, f"verdict {hit.verdict}")
            literal(f"“{hit.passage}”")
            notes = (
                hit_score(hit),
                hit.family and f"Filed under “{families.get(hit.family, hit.family)}”.",
                f"The matching passage in your story: “{hit.query_passage}”",
            )
            literal(" ".join(filter(None, notes)), "small")
    csv_button([asdict(hit) for hit in found.hits], "hits")


def show_map(app: App, story: Story, method: Method, found: Search) -> None:
    """The sample laid out by the search's method, with the query and its hits marked."""
    space, own = app.space, not method.cacheable
    column = (
        choice("Colour by", ["family", *app.corpus.columns], "colour") if app.corpus.columns else "family"
    )
    points = background(
        "Mapping the corpus", ("map", app.key, method.key), lambda: atlas.layout(space, method), private=own
    )
    if points is None:
        return

    def place() -> np.ndarray:
        hits = [space.corpus.story(hit.id) for hit in found.hits]
        return np.vstack([atlas.locate(space, method, points, some) for some in ([story], hits) if some])

    key = ("map places", app.key, story, method.key, *(hit.id for hit in found.hits))
    if (marked := background("Placing your story", key, place, private=own or story.private)) is not None:
        chart(corpus_map(space.sample, points, marked, column), "corpus_map")
        sample = (
            "" if len(points) == len(space.corpus) else f" It shows a fixed sample of {len(points)} stories."
        )
        st.caption(
            "Stories that this search finds alike lie close together; long distances mean nothing. "
            f"Lines join the stories that are filed as one family.{sample}"
        )
