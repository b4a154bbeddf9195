"""Checkpoints by name or path: one safetensors file each, with its card inside. No torch here."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from narrsim_core.encoders import FLOAT32
from narrsim_core.errors import InputError, StorageError
from narrsim_core.lens.recipes import Card
from narrsim_core.store import paths

DEFAULT = "default"
FORMAT, FIRST_FORMAT = "narrsim-lens-2", "narrsim-lens-1"
SUFFIX = ".safetensors"
SHIPPED = Path(__file__).with_name("data") / f"{DEFAULT}{SUFFIX}"

_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,59}", re.ASCII)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A trained network's weights and card; `digest` identifies both."""

    name: str
    card: Card
    digest: str
    weights: Mapping[str, np.ndarray] = field(repr=False)

    @property
    def shipped(self) -> bool:
        """Whether this is the checkpoint that comes with narrsim."""
        return self.digest == open_checkpoint(DEFAULT).digest

    def require_encoder(self, name: str) -> None:
        """Refuse node vectors from any encoder but the one that the network was trained on."""
        if name.removesuffix(FLOAT32) != self.card.node_encoder.removesuffix(FLOAT32):
            raise InputError(
                f"The checkpoint “{self.name}” reads nodes encoded by {self.card.node_encoder}, not "
                f"by {name}. Train one for that encoder with: narrsim lens train --node-encoder"
            )


def checkpoint_names() -> list[str]:
    """The shipped checkpoint, then the user's own."""
    return [DEFAULT, *sorted(file.stem for file in _folder().glob(f"*{SUFFIX}") if file.stem != DEFAULT)]


def open_checkpoint(source: str) -> Checkpoint:
    """The checkpoint with this name, or at this path."""
    path = SHIPPED if source == DEFAULT else _locate(source)
    if not path.is_file():
        raise InputError(f"There is no checkpoint “{source}”. Choose from {', '.join(checkpoint_names())}.")
    paths.note_input(path)
    status = path.stat()
    return _read(path, status.st_mtime_ns, status.st_size)


def checkpoint_stamp(name: str) -> int:
    """Changes when another checkpoint is saved under this name."""
    return path.stat().st_mtime_ns if (path := _locate(name)).is_file() else 0


def check_new_name(name: str) -> str:
    """`name`, if a new checkpoint can take it. It can never be a path."""
    if not _NAME.fullmatch(name):
        raise InputError("A checkpoint's name is 1 to 60 letters, digits, hyphens or underscores.")
    if name in checkpoint_names():
        raise InputError(f"There is already a checkpoint “{name}”. Choose another name.")
    return name


def save_checkpoint(target: str, card: Card, weights: Mapping[str, np.ndarray]) -> Path:
    """Write a checkpoint under a name, or to a path that ends in `.safetensors`."""
    path = _locate(target)
    paths.write_atomic(path, save(dict(weights), {FORMAT: card.model_dump_json()}))
    return path


def _folder() -> Path:
    return paths.home() / "checkpoints"


def _locate(source: str) -> Path:
    return _folder() / f"{source}{SUFFIX}" if _NAME.fullmatch(source) else Path(source)


@lru_cache(maxsize=4)
def _read(path: Path, *_stamp: int) -> Checkpoint:
    try:
        with safe_open(path, framework="numpy") as file:
            cards, weights = file.metadata() or {}, file.get_tensors()
        card = Card.model_validate_json(cards.get(FORMAT) or cards[FIRST_FORMAT])
        if FORMAT not in cards:
            card = card.changed(capitals=True)
        return Checkpoint(path.stem, card, hashlib.sha256(path.read_bytes()).hexdigest(), weights)
    except (OSError, KeyError, SafetensorError, ValidationError) as error:
        raise StorageError(
            f"The checkpoint “{path.stem}” is damaged, or in neither {FIRST_FORMAT} nor {FORMAT}. Train it "
            "again, or choose the default one."
        ) from error
