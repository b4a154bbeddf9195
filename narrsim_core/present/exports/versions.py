"""A table of versions as one HTML file."""

from narrsim_core.present.exports.page import paragraph, section, standalone
from narrsim_core.present.figures.markup import finding, table
from narrsim_core.present.figures.versions import cast_table, episode_table
from narrsim_core.present.wording import versions as words
from narrsim_core.present.wording.answer import NO_VERDICT
from narrsim_core.tasks.versions.run import Versions


def versions_report(found: Versions) -> bytes:
    """What the page shows, with every version in full."""
    body = [
        finding(words.versions_finding(found)),
        *(paragraph(warning, "warning") for warning in found.warnings),
        *section("Outline", words.KEY, episode_table(found, outline=True)),
        *section("Episodes", "", episode_table(found)),
        *(section("Who plays whom", "", cast_table(found)) if found.cast else []),
        *section("Which are closest", words.CLOSENESS, table(words.pair_rows(found))),
    ]
    notes = [f"{role}: {name}." for role, name in found.backends.items()]
    return standalone(f"{found.versions[0]}: {len(found.versions)} versions", body, [*notes, NO_VERDICT])
