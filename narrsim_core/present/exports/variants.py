"""The groups of a corpus as one HTML file, fit for an appendix."""

from narrsim_core.present.exports.page import paragraph, section, standalone
from narrsim_core.present.figures.markup import finding, table
from narrsim_core.present.wording import variants as words
from narrsim_core.present.wording.answer import NO_VERDICT
from narrsim_core.tasks.variants.review import Review
from narrsim_core.tasks.variants.run import Variants


def variants_report(found: Variants, where: tuple[str, ...] = ()) -> bytes:
    """Each group with its evidence and the user's decision, the copies, and how it was all made."""
    review, story = Review.of(found.corpus, found.method), found.corpus.story
    groups = [
        {
            "Group": f"{number}. {review.name(group.members)}",
            "Strength": f"{words.strength(found, group)}; {review.status(group)}",
            "Members": "\n".join(
                f"{story(one).title} [{one}]: {words.member_note(found, group, one)}" for one in group.members
            ),
            "In common": "\n".join(group.episodes) or ", ".join(group.words),
        }
        for number, group in enumerate(found.groups, 1)
    ]
    body = [
        finding(words.variants_finding(found)),
        *(paragraph(warning, "warning") for warning in found.warnings),
        paragraph(words.citation(found, where)),
        *section("Groups", words.STRENGTH, table(groups)),
    ]
    if found.copies:
        body += section("Copies", "", table(words.copy_rows(found)))
    if agreed := words.agreement_sentence(found):
        body += section("Against the labels", agreed, table(words.suspect_rows(found)))
    notes = [f"{role}: {name}." for role, name in found.backends.items()]
    return standalone(f"Variants in “{found.corpus.name}”", body, [*notes, NO_VERDICT])
