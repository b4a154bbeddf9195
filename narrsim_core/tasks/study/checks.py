"""What a reader should know about a study's data before trusting its figures."""

from collections import Counter

from narrsim_core.stories import Corpus
from narrsim_core.tasks.study.design import Queries
from narrsim_core.text.cautions import SHORT_WORDS
from narrsim_core.text.language import NAMES, language

LIMITS = (
    "Equal blocks of sentences are not real acts.",
    "Masks miss some names.",
    "The vocabulary is fitted on all texts, though without their labels.",
    "Family membership only stands in for similarity.",
    "The design is exploratory: it was not registered in advance.",
)
FEW_FAMILIES = 20


def data_checks(corpus: Corpus, queries: Queries) -> dict[str, int]:
    """Counts that describe the split, the texts and, if there is one, the released query list."""
    dev, test = ({corpus.stories[place].family for place in part} for part in (queries.dev, queries.test))
    copies = Counter(" ".join(story.text.split()) for story in corpus.stories)
    checks = {
        "dev_families": len(dev),
        "test_families": len(test),
        "families_in_both": len(dev & test),
        "stories_without_relatives": len(corpus) - sum(size for size in corpus.families.values() if size > 1),
        "stories_with_identical_text": sum(count for count in copies.values() if count > 1),
        "stories_under_100_words": sum(story.words < SHORT_WORDS for story in corpus.stories),
    }
    if corpus.queries is None:
        return checks
    released = set(corpus.queries)
    queried = {story.family for story in corpus.stories if story.id in released}
    omitted = Counter(story.family for story in corpus.stories if story.id not in released)
    return checks | {
        "released_queries": len(released),
        "omitted_stories": omitted.total(),
        "families_with_omitted_stories": len(omitted),
        "of_which_also_hold_queries": len(queried & set(omitted)),
        "families_omitted_whole": len(set(omitted) - queried),
        "stories_in_families_omitted_whole": sum(n for family, n in omitted.items() if family not in queried),
    }


def release_note(checks: dict[str, int]) -> str | None:
    """Says so when the released query list cuts through families."""
    if not checks.get("of_which_also_hold_queries"):
        return None
    return (
        "The released query list is not the family-level split that the 2018 paper describes. Its "
        f"{checks['omitted_stories']} omitted films fall in {checks['families_with_omitted_stories']} "
        f"families, {checks['of_which_also_hold_queries']} of which also hold queries; only "
        f"{checks['families_omitted_whole']} families ({checks['stories_in_families_omitted_whole']} films) "
        "are left out whole."
    )


def warnings(corpus: Corpus, checks: dict[str, int]) -> list[str]:
    """Reasons to distrust a study of this corpus."""
    found = []
    if checks["test_families"] < FEW_FAMILIES:
        found.append(
            f"The test queries come from only {checks['test_families']} of the families. With fewer than "
            f"{FEW_FAMILIES}, intervals are too narrow and tests say little."
        )
    if copies := checks["stories_with_identical_text"]:
        found.append(f"{copies} stories have the same text as another, which can inflate P@1.")
    if wordless := sum(not any(map(str.isalpha, story.text)) for story in corpus.stories):
        found.append(f"Stories with no words: {wordless}. Their scores mean nothing.")
    # A story with the release's tags is English, and identifying a language is slow.
    foreign = Counter(language(story) for story in corpus.stories if not story.annotation)
    del foreign["en"]
    if foreign:
        listed = ", ".join(
            f"{count} {NAMES.get(code, f'in “{code}”')}" for code, count in foreign.most_common()
        )
        german = " In German, masks hide only nouns that the dictionary lacks." if foreign["de"] else ""
        found.append(
            f"Some stories are not in English ({listed}), as lemmas, stop words and the default encoder "
            f"are.{german}"
        )
    return found
