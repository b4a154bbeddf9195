"""The model-written themes and endings that the local extractor ranks."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from narrsim_core.encoders.base import Encoder
from narrsim_core.encoders.vectors import embed

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True)
class Entry:
    """An abstract phrase; `text` adds the kind of events that suggest it."""

    label: str
    text: str
    plot_type: str


@cache
def entries(section: str) -> tuple[Entry, ...]:
    """The entries under `themes` or `endings`."""
    listing = (DATA / "inventory.txt").read_text(encoding="utf-8")
    lines = listing.partition(f"[{section}]\n")[2].partition("\n[")[0].strip().splitlines()
    found, heading = [], ""
    for line in lines:
        if line.startswith("# "):
            heading = line.removeprefix("# ")
        else:
            found.append(Entry(line.partition(" | ")[0], line.replace(" | ", ": "), heading))
    return tuple(found)


def entry_vectors(encoder: Encoder, section: str) -> np.ndarray:
    """A unit row for each entry of a section."""
    if (name := (encoder.identity, section)) not in _vectors:
        _vectors[name] = embed(encoder, [entry.text for entry in entries(section)], keep=True)
    return _vectors[name]


_vectors: dict[tuple[str, str], np.ndarray] = {}
