"""Tell Me Again! (Hatzel and Biemann 2024): summaries of one work from several Wikipedias."""

import json
import random
import re
from dataclasses import dataclass
from itertools import permutations

from narrsim_core import progress
from narrsim_core.datasets.corpora import Collector, story_at
from narrsim_core.datasets.files import Tree, stem
from narrsim_core.datasets.report import Imported
from narrsim_core.datasets.tables import one_line
from narrsim_core.stories import Corpus, Story, Triple, tidy

LANGUAGES = ("de", "en", "es", "fr", "it")
NOTE = (
    "Tell Me Again! (Hatzel and Biemann 2024, CC BY-SA 4.0): summaries of one work from several "
    "Wikipedias, machine-translated into English. Relatives share their names, so they match easily."
)
_WORK = re.compile(r"(?:^|/)summaries/\d+/\d+\.json$")


@dataclass(frozen=True)
class _Work:
    id: str
    title: str
    originals: dict[str, str]
    english: dict[str, str]


def work_files(tree: Tree) -> list[str]:
    """The files that describe one work each: none, unless `tree` has this dataset's layout."""
    return [file for file in tree.files if _WORK.search(file)]


def read_tell_me_again(tree: Tree, *, triples: int = 500, seed: int = 0) -> Imported:
    """Every summary in English, one family a work, and triples across languages."""
    collector = Collector(tree.name)
    originals: list[dict[str, Story]] = []
    for file in progress.track(work_files(tree), "Reading works"):
        data = tree.read(file)
        try:
            work = _parse(data, stem(file))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            collector.note(file, "skipped", "not JSON with summaries by language")
            continue
        if not any(work.english.values()):
            collector.note(file, "skipped", "no summary in English")
        for language, text in work.english.items():
            title = f"{work.title} ({language})" if language == "en" else f"{work.title} (from {language})"
            collector.add(file, f"{work.id}-{language}", title, text, work.id)
        originals.append(
            {
                language: story_at(file, f"{work.id}:{language}", f"{work.title} ({language})", text, work.id)
                for language, text in work.originals.items()
                if language in LANGUAGES and text
            }
        )
    corpus = Corpus("tell-me-again", collector.stories(), note=NOTE)
    return Imported("tell-me-again", collector.report(), corpus, cross_language(originals, triples, seed))


def cross_language(works: list[dict[str, Story]], count: int, seed: int) -> tuple[Triple, ...]:
    """Up to `count` triples: a summary, the same work in another language, and another work.

    Both candidates are in one language, so that the language does not give the answer away.
    """
    rng = random.Random(seed)
    by_language = {language: [work[language] for work in works if language in work] for language in LANGUAGES}
    pairs = [(work[first], work[second], second) for work in works for first, second in permutations(work, 2)]
    rng.shuffle(pairs)
    triples: list[Triple] = []
    for anchor, near, language in pairs:
        if len(triples) == count:
            break
        drawn = rng.sample(by_language[language], min(2, len(by_language[language])))
        if far := next((story for story in drawn if story.family != anchor.family), None):
            second = len(triples) % 2
            triples.append(Triple(anchor, far, near, False) if second else Triple(anchor, near, far, True))
    return tuple(triples)


def _parse(data: bytes, number: str) -> _Work:
    record = json.loads(data)
    originals = {tidy(language): tidy(text or "") for language, text in sorted(record["summaries"].items())}
    translations = record.get("en_translated_summaries") or {}
    english = {tidy(language): tidy(entry["text"] or "") for language, entry in translations.items()}
    if originals.get("en"):
        english["en"] = originals["en"]
    work_id = tidy(record.get("wikidata_id") or "") or f"Q{number}"
    title = one_line(tidy(str(record.get("title") or work_id)))
    return _Work(work_id, title, originals, dict(sorted(english.items())))
