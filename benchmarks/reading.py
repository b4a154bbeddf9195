"""How well the cast is found, and how fast: `python -m benchmarks.reading DATA`.

Each set is cut into alternate texts. The rules were tuned on the first half alone.
"""

import argparse
import json
import time
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from narrsim_core.stories import Story
from narrsim_core.text import model
from narrsim_core.text.body import Body
from narrsim_core.text.cast import Character
from narrsim_core.text.document import Document, read_all
from narrsim_core.text.lexicon import PRONOUNS

LEADS, SHOWN = 3, 5
HALVES = {"tuned on": slice(0, None, 2), "held out": slice(1, None, 2), "all": slice(None)}

Judged = tuple[int, list[int | None]]  # How many leads a text has, and who each character shown is.


def _openings(data: Path, half: slice) -> Iterator[tuple[Document, list[tuple[int, int, int, int]]]]:
    """Each LitBank text, with its labelled mentions: length, start, end and character."""
    rows = _rows(data / "litbank/cast.jsonl")[half]
    # The whole text is read, so that offsets agree with the labels'.
    documents = [Document(Story("", "", row["text"]), Body(row["text"], [])) for row in rows]
    read_all(documents)
    for row, document in zip(rows, documents, strict=True):
        spans = [
            (end - start, start, end, who)
            for who, c in enumerate(row["characters"])
            for start, end in c["mentions"]
        ]
        yield document, spans


def litbank(data: Path, half: slice) -> Iterator[Judged]:
    """A character shown is the labelled one with most of its names and descriptions, if that is half."""
    for document, spans in _openings(data, half):
        yield LEADS, [_labelled(character, document.text, spans) for character in document.cast[:SHOWN]]


def pronouns(data: Path, half: slice) -> Iterator[bool]:
    """For each labelled he, she, him, her or his of a text: whether it went to the right character."""
    for document, spans in _openings(data, half):
        given = {
            span: who
            for character in document.cast
            for who in [_labelled(character, document.text, spans)]
            for span in character.mentions
        }
        yield from [
            given.get((start, end)) == who
            for _, start, end, who in spans
            if PRONOUNS.get(document.text[start:end].lower()) in ("he", "she")
        ]


def _labelled(character: Character, text: str, spans: list[tuple[int, int, int, int]]) -> int | None:
    mentions = [span for span in character.mentions if text[slice(*span)].lower() not in PRONOUNS]
    mentions = mentions if mentions and character.name != "the narrator" else list(character.mentions)
    around = ([span for span in spans if span[1] < end <= span[2] + 1] for _, end in mentions)
    votes = Counter(min(found)[3] for found in around if found)
    return votes.most_common(1)[0][0] if 2 * votes.total() >= len(mentions) else None


def tales(data: Path, half: slice) -> Iterator[Judged]:
    """A character shown is the first labelled one whose words hold the last word of its name."""
    texts = {
        row["id"]: row["text"] for name in ("grimm", "aesop") for row in _rows(data / name / "families.jsonl")
    }
    labels = tomllib.loads(Path(__file__).with_name("tale_leads.toml").read_text())
    for tale, line in list(labels.items())[half]:
        everyone = [set(words.split("/")) for words in line.replace("|", "").split()]
        cast = Document.of(Story(tale, tale, texts[tale])).cast[:SHOWN]
        words = [character.name.partition(" (")[0].split()[-1].lower() for character in cast]
        found = [next((who for who, one in enumerate(everyone) if word in one), None) for word in words]
        yield len(line.partition("|")[0].split()), found


def rates(texts: Sequence[Judged]) -> tuple[float, float]:
    """The share of leads that are shown, and the share of those shown who are characters."""
    found = sum(len(set(shown) & set(range(leads))) for leads, shown in texts)
    everyone = [who for _, shown in texts for who in shown]
    return found / sum(leads for leads, _ in texts), 1 - everyone.count(None) / len(everyone)


def cost(data: Path) -> float:
    """The processor time to read stories, over that of spaCy's full pipeline on them."""
    import spacy

    texts = [row["text"] for row in _rows(data / "squality/plots.jsonl")[:60]]
    full, _ = spacy.load(model.fetch()), Document.of(Story.from_text("Rose waits for the fox.")).cast
    start = time.process_time()
    list(full.pipe(texts))
    middle = time.process_time()
    read_all(Document.of(Story.from_text(f"So. {text}")) for text in texts)  # Never in the cache.
    return (time.process_time() - middle) / (middle - start)


def _rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    """Print the figures."""
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="The folder of litbank/, grimm/, aesop/ and squality/.")
    data = arguments.parse_args().data
    for label, half in HALVES.items():
        for name, texts in (("LitBank", list(litbank(data, half))), ("Tales", list(tales(data, half)))):
            found, real = rates(texts)
            print(f"{name}, {label} ({len(texts)}): {found:.1%} of leads shown, {real:.1%} of those real")
        print(f"LitBank, {label}: {mean(pronouns(data, half)):.1%} of he and she go to the right character")
    print(f"Reading costs {cost(data):.2f} times spaCy's full pipeline")


if __name__ == "__main__":
    main()
