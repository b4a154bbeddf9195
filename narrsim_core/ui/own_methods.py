"""A researcher's own vectors or scores, uploaded once and offered on every page that ranks stories."""

from dataclasses import dataclass

import streamlit as st

from narrsim_core.datasets.numbers import KINDS
from narrsim_core.methods import known_methods
from narrsim_core.methods.base import Method
from narrsim_core.methods.supplied import Scores, Vectors, from_file
from narrsim_core.ui.frame import messages
from narrsim_core.ui.text import literal

_KINDS: dict[str, type[Vectors | Scores]] = {"vectors": Vectors, "scores": Scores}
_ABOUT = {"vectors": "A vector for each story", "scores": "A score for each pair"}


@dataclass(frozen=True)
class Own:
    """An uploaded method. It can be part of a job's key; run that job with `private=True`."""

    method: Method
    kind: str  # As in the command line's flag.
    file: str


def own_methods() -> dict[str, Own]:
    """What this session has uploaded, by the method's name."""
    return st.session_state.setdefault("own methods", {})


def upload_methods() -> dict[str, Own]:
    """A popover that adds to `own_methods` and removes from them."""
    state, held = st.session_state, own_methods()
    with st.popover("Your own method", icon=":material/upload:", key="own method menu"):
        kind = st.radio("The file holds", list(_KINDS), format_func=_ABOUT.__getitem__, key="own kind")
        st.caption(
            "A table with the stories' ids in its first column; a table of scores has them as its header "
            "too. Or an npz with the arrays `ids` and `vectors` or `scores`. It stays in this tab's memory."
        )
        number = state.setdefault("own uploads", 0)
        if file := st.file_uploader("Vectors or scores", KINDS, key=f"own file:{number}"):
            with messages():
                method = from_file(_KINDS[kind], file.name, file.getvalue())
                if method.name.lower().partition(":")[0] in known_methods():
                    method = from_file(_KINDS[kind], f"my-{file.name}", file.getvalue())
                held[method.name] = Own(method, kind, file.name)
                state["own uploads"] += 1
                st.rerun()
        for name, own in held.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                literal(f"{own.file}: {own.kind}")
                st.button("Remove", f"own:{name}", type="tertiary", on_click=_remove, args=(name,))
    return dict(held)


def _remove(name: str) -> None:
    own_methods().pop(name, None)
