"""The worked example on the Home page. Working it out also loads the models that Compare needs."""

from dataclasses import replace

import streamlit as st

from narrsim_core.datasets.examples import examples
from narrsim_core.present.figures.answer import gauge_row, side_by_side
from narrsim_core.present.wording.answer import gauges, roles_sentence
from narrsim_core.tasks.compare.run import Answer, answer
from narrsim_core.ui.frame import link
from narrsim_core.ui.jobs import background
from narrsim_core.ui.text import finding

_PAIR = "odyssey-1", "odyssey-2"
_EPISODES = 2


def show_example() -> Answer | None:
    """The verdict on an epic and a western, with their first episodes."""
    a, b = (examples()[name] for name in _PAIR)
    if found := background("Loading the models", "home example", lambda: answer(a, b)):
        finding(roles_sentence(found), lead=f"{a.title} and a western: {found.reading.headline.lower()}")
        st.html(gauge_row(gauges(found)))
        st.html(side_by_side(replace(found, episodes=found.episodes[:_EPISODES])))
        link("Compare", "See the whole comparison", text_a=a.id, text_b=b.id)
    return found
