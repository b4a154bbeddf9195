"""One HTML file in the app's style, which needs no network and runs no script."""

from collections.abc import Iterable
from html import escape

from narrsim_core import __version__
from narrsim_core.present.figures.markup import STYLE

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>:root {{ color-scheme: light dark; }}
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }}
body > * {{ margin: .8rem 0; }}
h1 {{ font-size: 1.6rem; overflow-wrap: anywhere; }} h2 {{ font-size: 1.2rem; margin-top: 2rem; }}
.pair {{ display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }}
{style}</style><body><h1>{title}</h1>{body}</body></html>"""


def standalone(title: str, body: Iterable[str], notes: Iterable[str]) -> bytes:
    """`body` is HTML. `title` and the `notes` at the foot are text."""
    foot = paragraph(" ".join([f"Made by narrsim {__version__}.", *notes]), "small")
    return _PAGE.format(title=escape(title), style=STYLE, body="\n".join([*body, foot])).encode()


def paragraph(text: str, kind: str = "") -> str:
    """Text in one of the style's classes."""
    return f'<div class="ns {kind}">{escape(text)}</div>'


def section(heading: str, sentence: str, *content: str) -> list[str]:
    """A heading and an opening sentence, both text, and then HTML."""
    return [f"<h2>{escape(heading)}</h2>", paragraph(sentence), *content]
