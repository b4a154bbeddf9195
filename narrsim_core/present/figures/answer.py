"""The verdict as HTML that needs no script: three gauges, and the two texts linked by their episodes."""

from html import escape
from itertools import zip_longest

from narrsim_core.plot.episodes import Episode
from narrsim_core.present.figures import theme
from narrsim_core.present.wording.answer import KINDS, Gauge
from narrsim_core.tasks.compare.run import Answer
from narrsim_core.text.document import Document

_COLOURS = {"Plot": theme.MASKED, "Setting": theme.SETTING, "Names": theme.NAMES}
_LANES = 5


def gauge_row(gauges: list[Gauge]) -> str:
    """Each gauge's answer, its bar with a tick wherever the answer changes, and its note."""
    cards = []
    for gauge in gauges:
        ticks = "".join(f'<i style="left:{mark:.0%}"></i>' for mark in gauge.marks)
        bar = f'<b style="width:{gauge.value or 0:.1%};background:{_COLOURS[gauge.title]}"></b>{ticks}'
        cards.append(
            f'<div class="gauge"><div class="small">{gauge.title}</div><strong>{gauge.answer}</strong>'
            f'<div class="bar" aria-hidden="true">{bar}</div>'
            f'<div class="small">{escape(gauge.note)}</div></div>'
        )
    return f'<div class="ns gauges">{"".join(cards)}</div>'


def side_by_side(found: Answer) -> str:
    """Both texts whole and in their own order. A kept episode is level; a line leads to a moved one."""
    cells = [_head(f"A: {found.a.title}", 1), _head(f"B: {found.b.title}", 3)]
    if not found.episodes:
        for column, story in ((1, found.a), (3, found.b)):
            cells.append(_box(2, column, "", " ".join(Document.of(story).originals), "plain"))
    rows, shared, moves = _rows(found.episodes), 0, 0
    for episode in found.episodes:
        places, texts = [side.get(id(episode), 0) for side in rows], found.passages(episode)
        shared, moves = shared + all(places), moves + (episode.kind == "moved")
        tag = f'<div class="tag">{f"{shared}. " * all(places)}{KINDS[episode.kind]}</div>'
        repeats = (texts[0] or texts[1] or "").startswith(episode.label.rstrip("…"))
        label = "" if repeats else f'<div class="label">{escape(episode.label)}</div>'
        parts = [_box(places[0], 1, tag + label, texts[0])] if texts[0] else []
        parts += [_box(places[1], 3, tag + label * (not texts[0]), texts[1])] if texts[1] else []
        parts += [_line(places[0], places[1], moves)] if all(places) else []
        cells.append(f'<div class="{episode.kind}">{"".join(parts)}</div>')
    return f'<div class="ns episodes">{"".join(cells)}</div>'


def _head(title: str, column: int) -> str:
    return f'<div class="head" style="grid-area:1/{column}">{escape(title)}</div>'


def _box(row: int, column: int, heading: str, text: str, kind: str = "") -> str:
    opening = f'<div class="episode {kind}" style="grid-area:{row}/{column}" tabindex="0">'
    return f'{opening}{heading}<div dir="auto">{escape(text)}</div></div>'


def _rows(episodes: list[Episode]) -> list[dict[int, int]]:
    """For each story, the grid row of each of its episodes. Rows between two kept ones are filled evenly."""
    orders = (
        sorted((e for e in episodes if e.a), key=lambda e: e.a.start if e.a else 0),
        sorted((e for e in episodes if e.b), key=lambda e: e.b.start if e.b else 0),
    )
    stretches: list[list[list[Episode]]] = [[[]], [[]]]
    for order, runs in zip(orders, stretches, strict=True):
        for episode in order:
            if episode.kind == "kept":
                runs += [[episode], []]
            else:
                runs[-1].append(episode)
    lines = [line for both in zip(*stretches, strict=True) for line in zip_longest(*both)]
    return [{id(line[side]): row for row, line in enumerate(lines, 2) if line[side]} for side in (0, 1)]


def _line(left: int, right: int, lane: int) -> str:
    shape = "level" if left == right else "down" if left < right else "up"
    top, bottom = min(left, right), max(left, right)
    style = f"grid-area:{top}/2/{max(bottom, top + 1)};--lane:{20 + 15 * (2 * lane % _LANES)}%"
    return f'<div class="line {shape}" style="{style}"></div>'
