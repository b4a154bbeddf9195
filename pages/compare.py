"""Compare: are these two the same story?"""

from narrsim_core.present.exports.report import comparison_report
from narrsim_core.present.wording.answer import CHANCE, NO_VERDICT
from narrsim_core.ui import compare, versions
from narrsim_core.ui.display import download
from narrsim_core.ui.frame import frame, stop
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.picker import submitted_pair
from narrsim_core.ui.research import known_split, show_research
from narrsim_core.ui.text import backends, literal

with frame("Compare", "Are these the same story?") as app:
    if versions.wants_several():
        versions.show_versions(app)
        stop()
    explain("Paste two [plots] over the examples, or upload them, and press Compare.")
    pair = submitted_pair(app.corpus)
    with pair.results():
        if not compare.are_stories(pair.a, pair.b):
            stop()
        if found := compare.run(pair.a, pair.b):
            compare.show_answer(found)
        research = show_research(app, pair.a, pair.b, opened=compare.has_failed(pair.a, pair.b))
        split = known_split(app, pair.a, pair.b)
        if found:
            with pair.tools:
                download(
                    "Download the report",
                    lambda: comparison_report(found, research, split),
                    "comparison.html",
                    type="secondary",
                )
            literal(f"{CHANCE} {NO_VERDICT}", "small")
        backends((found.backends if found else {}) | (research.backends if research else {}))
