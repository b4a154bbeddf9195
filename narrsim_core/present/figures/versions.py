"""Versions side by side, as HTML that needs no script."""

from collections.abc import Iterable
from html import escape

from narrsim_core.present.wording.versions import move_note, told_by
from narrsim_core.tasks.versions.run import Versions

_GAP = '<td class="gap" aria-label="missing">—</td>'


def episode_table(found: Versions, *, outline: bool = False) -> str:
    """An episode a row and a version a column. An `outline` has a mark in place of each text."""
    rows = []
    for number, episode in enumerate(found.episodes, 1):
        cells = [f'<th scope="row">{number}. {escape(episode.label)}</th>']
        for version, text in enumerate(episode.texts):
            note = move_note(found, episode, version)
            kind = "moved" if note else "kept" if told_by(episode) > 1 else "alone"
            tag = note or "Only here" * (kind == "alone")
            if text is None:
                cells.append(_GAP)
            elif outline:
                cells.append(f'<td class="{kind}" title="{escape(text[:600])}">{tag or "●"}</td>')
            else:
                heading = tag and f'<div class="tag">{tag}</div>'
                cells.append(
                    f'<td class="{kind}">{heading}<div class="text" dir="auto">{escape(text)}</div></td>'
                )
        rows.append(cells)
    return _table(["Episode", *found.versions], rows, "outline" * outline)


def cast_table(found: Versions) -> str:
    """A part a row."""
    rows = []
    for names in found.cast:
        kind = "kept" if sum(map(bool, names)) > 1 else "alone"
        rows.append([f'<td class="{kind}">{escape(name)}</td>' if name else _GAP for name in names])
    return _table(found.versions, rows, "cast") if rows else ""


def _table(titles: list[str], rows: Iterable[list[str]], kind: str) -> str:
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in titles)
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return (
        f'<div class="ns collation {kind}" style="--columns:{len(titles)}" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
