"""Tuning the plot encoder, so that one beat in two settings is close and two beats in one setting are far."""

import random
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from narrsim_core.encoders import hub
from narrsim_core.encoders.quantised import FILES, REPOSITORY
from narrsim_core.progress import track
from narrsim_core.settings import SEED
from narrsim_core.training.plot import batches, sources
from narrsim_core.training.plot.network import Network

_MOST_TOKENS = 64  # Of a training sentence.
_WARM_UP = 0.08


@dataclass(frozen=True)
class Recipe:
    """`written` and `summaries` are passes over each source, and may be fractions."""

    written: float = 4
    summaries: float = 2
    rank: int = 16
    rate: float = 2.5e-3
    story_weight: float = 0.5
    margin: float = 0.3
    scale: float = 20
    word_dropout: float = 0.1


def tune(recipe: Recipe) -> dict[str, np.ndarray]:
    """The factors of the low-rank update."""
    torch.manual_seed(SEED)
    draw, tokenizer = random.Random(SEED), Tokenizer.from_file(hub.fetch(REPOSITORY, FILES[0]))
    queue, network = _queue(recipe, draw), Network(recipe.rank)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    optimiser = torch.optim.AdamW(network.factors.values(), recipe.rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(queue)), 1 - step / len(queue))
    )
    for batch in track(queue, "Tuning the plot encoder"):
        sentences = [
            [ids[0], *(i for i in ids[1:-1] if draw.random() > recipe.word_dropout), ids[-1]]
            for told in batch
            for ids in (tokenizer.encode(sentence).ids for sentence in told.sentences)
        ]
        optimiser.zero_grad()
        _loss(batch, network(sentences), recipe).backward()
        torch.nn.utils.clip_grad_norm_(network.factors.values(), 1.0)
        optimiser.step()
        schedule.step()
    return {name: factor.detach().half().numpy() for name, factor in network.factors.items()}


def _queue(recipe: Recipe, draw: random.Random) -> list[batches.Batch]:
    plots = [plot for plot in sources.plots() if plot.tunes_encoder]
    makers = (
        (recipe.written, lambda: batches.written(plots, draw)),
        (recipe.summaries, lambda: batches.summaries(sources.tell_me_again(tunes_encoder=True), draw)),
    )
    timed = []
    for passes, make in makers:
        for number in range(int(np.ceil(passes))):
            some = list(make())
            timed += [((number + draw.random()) / passes, batch) for batch in some]
    return [batch for time, batch in sorted(timed, key=lambda pair: pair[0]) if time < 1]


def _loss(batch: batches.Batch, vectors: torch.Tensor, recipe: Recipe) -> torch.Tensor:
    """InfoNCE over sentences, and over the stories' mean vectors. Rivals in one setting get a head start."""
    owners = torch.tensor([place for place, told in enumerate(batch) for _ in told.sentences])
    beats = [{(told.plot, beat) for beat in some} for told in batch for some in told.beats]
    shared = torch.tensor([[not mine.isdisjoint(theirs) for theirs in beats] for mine in beats])
    related = torch.tensor([[a.plot == b.plot for b in batch] for a in batch])
    local = torch.tensor([[a.setting == b.setting for b in batch] for a in batch])
    siblings = owners[:, None] == owners
    ignored = siblings & shared | torch.eye(len(owners), dtype=torch.bool)
    near = local[owners][:, owners]
    if (related & local).sum() > len(batch):  # Beside other works, a shared setting would give a match away.
        return _contrast(vectors, shared, ignored | ~near, 0 * near, recipe)
    stories = functional.normalize(torch.zeros(len(batch), vectors.shape[1]).index_add(0, owners, vectors))
    by_story = _contrast(stories, related, related & local, local, recipe)
    return _contrast(vectors, shared, ignored, near, recipe) + recipe.story_weight * by_story


def _contrast(
    vectors: torch.Tensor, matches: torch.Tensor, ignored: torch.Tensor, near: torch.Tensor, recipe: Recipe
) -> torch.Tensor:
    """Each match against all that do not match; a row with several matches counts once."""
    cosines, wanted = vectors @ vectors.T, matches & ~ignored
    rivals = (recipe.scale * (cosines + recipe.margin * near)).masked_fill(matches | ignored, -1e4)
    losses = functional.softplus(rivals.logsumexp(1, keepdim=True) - recipe.scale * cosines) * wanted
    return (losses.sum(1) / wanted.sum(1).clamp(min=1)).sum() / wanted.any(1).sum().clamp(min=1)
