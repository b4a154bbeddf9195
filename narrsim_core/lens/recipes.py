"""A network's shape, the settings that train it, and the card that records both."""

from typing import Any, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from narrsim_core.errors import InputError
from narrsim_core.lens.graph import EDGES, EVERY_ACTION
from narrsim_core.settings import SEED

S = TypeVar("S", bound="_Settings")


class _Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def changed(self: S, /, **changes: Any) -> S:
        """A checked copy. A change to None is no change."""
        known = type(self).model_fields
        if unknown := [name for name in changes if name not in known]:
            raise InputError(f"There is no setting “{unknown[0]}”. Choose from {', '.join(known)}.")
        try:
            return type(self)(**self.model_dump() | {k: v for k, v in changes.items() if v is not None})
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            raise InputError(f"The setting “{first['loc'][0]}” cannot be used: {cause}.") from error


class Recipe(_Settings):
    """The defaults are the published settings.

    `every_action` adds an edge from each action to the narrative node. `start` gives edge types
    into that node a share of a frozen start, to which the layers then only add a residual;
    `tether` penalises turning away from it. `mining` adds each batch's hardest negatives.
    `graph_weight` is the graph's share of the score; None leaves it to cross-validation.
    """

    width: int = Field(512, ge=1, le=4096)
    layers: int = Field(3, ge=1, le=12)
    output: int = Field(2048, ge=1, le=16_384)
    dropout: float = Field(0.1, ge=0, lt=1)
    every_action: bool = False
    start: dict[str, PositiveFloat] = {}

    rate: float = Field(1e-3, gt=0, le=1)
    weight_decay: float = Field(1e-4, ge=0)
    halve_every: int = Field(10, ge=1)
    batch: int = Field(64, ge=1)
    clip: float = Field(0.5, gt=0)
    epochs: int = Field(20, ge=0)
    patience: int = Field(5, ge=1)
    validation: float = Field(0.1, gt=0, lt=1)
    augment: bool = True
    mining: bool = False
    tether: float = Field(0.0, ge=0)
    graph_weight: float | None = Field(0.5, ge=0, le=1)
    seed: int = Field(SEED, ge=0, lt=2**63)

    @field_validator("start")
    @classmethod
    def _check_start(cls, shares: dict[str, float], info: ValidationInfo) -> dict[str, float]:
        usable = [name for name, (_, target) in EDGES.items() if target == "narrative"]
        if shares.keys() - usable:
            raise ValueError(f"it gives shares to {', '.join(usable)} only")
        if EVERY_ACTION in shares and not info.data.get("every_action"):
            raise ValueError(f"a share for {EVERY_ACTION} needs every_action=true")
        return shares


class Adaptation(_Settings):
    """CORAL and pseudo-labelling, with the published settings."""

    coral_weight: float = Field(0.3, ge=0)
    coral_epochs: int = Field(20, ge=1)
    coral_rate: float = Field(5e-6, gt=0, le=1)
    rounds: int = Field(15, ge=1)
    confidence: float = Field(0.15, ge=0, le=2)
    round_epochs: int = Field(10, ge=1)
    round_rate: float = Field(5e-5, gt=0, le=1)
    margin: float = Field(0.2, ge=0)
    consistency: float = Field(0.1, ge=0)
    fewest_new: int = Field(2, ge=1)
    seed: int = Field(SEED, ge=0, lt=2**63)


# The gap between unit vectors of 2048 dimensions is about 1e-9, so the published weight has no effect.
STRONG_CORAL_WEIGHT = 1e9

PRESETS = {
    "default": Recipe(
        width=64,
        layers=2,
        every_action=True,
        start={
            "action_in_story": 0.65,
            "theme_supports_story": 0.05,
            "outcome_reflects_story": 0.15,
            "action_starts_story": 0.15,
        },
        epochs=6,
        mining=True,
        tether=4.0,
        graph_weight=None,
    ),
    "published": Recipe(),
    "every-action": Recipe(every_action=True),
}

GRID: dict[str, list[float]] = {
    "rate": [5e-4, 1e-3],
    "width": [256, 512],
    "layers": [2, 3],
    "dropout": [0.1, 0.2],
    "batch": [32, 64],
}


def preset(name: str) -> Recipe:
    """The recipe with this name."""
    if name not in PRESETS:
        raise InputError(f"There is no preset “{name}”. Choose from {', '.join(PRESETS)}.")
    return PRESETS[name]


class Card(_Settings):
    """What a checkpoint was trained on, how, and what it scored on held-out training triples.

    With `capitals`, it learned from stories as `narrsim-lens-1` read them, and always reads them so.
    `weight_trials` has the cross-validated accuracy of each `graph_weight` that was tried.
    """

    data: str
    triples: int
    extractor: str
    node_encoder: str
    node_size: int
    recipe: Recipe
    capitals: bool = False
    graph_weight: float = Field(0.5, ge=0, le=1)
    weight_trials: dict[float, float] = {}
    scores: dict[str, float] = {}
    adaptations: tuple[str, ...] = ()
    seen: tuple[str, ...] = Field((), repr=False)  # Fingerprints of the triples that shaped it.
