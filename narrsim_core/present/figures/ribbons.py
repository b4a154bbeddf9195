"""Two stories side by side, with ribbons between their matching sentences."""

import html
import json
from pathlib import Path
from string import Template

from narrsim_core.present.figures.theme import BASELINE, MATCH
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.alignment import Match
from narrsim_core.text.document import Document


def ribbons(a: Story, b: Story, matches: list[Match]) -> str:
    """An HTML fragment with its own style and script. The script is given only numbers."""
    return Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8")).substitute(
        title_a=html.escape(a.title),
        title_b=html.escape(b.title),
        a=_sentences(a, {match.a for match in matches}),
        b=_sentences(b, {match.b for match in matches}),
        matches=json.dumps([[match.a, match.b, round(match.cosine, 2)] for match in matches]),
        match=MATCH,
        grey=BASELINE,
    )


def _sentences(story: Story, matched: set[int]) -> str:
    attributes = {True: 'class="matched" tabindex="0" role="button"', False: 'title="No match"'}
    return "".join(
        f'<p dir="auto" {attributes[place in matched]}>{html.escape(text)}</p>'
        for place, text in enumerate(Document.of(story).originals)
    )
