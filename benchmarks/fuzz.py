"""Seeded fuzzing of the readers: `python -m benchmarks.fuzz tables --seconds 600`.

Each input is a small valid file with a few changes. It must end, within the caps on time and memory, in a
`NarrsimError` or a result; a corpus must also survive an export. Input n is the same on every run.
"""

import argparse
import io
import json
import logging
import random
import resource
import signal
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path

from narrsim_core.datasets import documents, exports, imports
from narrsim_core.datasets.delimited import write_csv
from narrsim_core.datasets.tables import Layout
from narrsim_core.errors import NarrsimError
from narrsim_core.stories import Corpus, Story
from narrsim_core.text.document import Document

CASES = Path(__file__).parents[1] / "tests" / "cases"
SECONDS_AN_INPUT = 10
_TEXT = 'Zoë loses a shoe, and the prince says "find her".\nHe does; they marry at last.'
_CORPUS = Corpus(
    "tales",
    tuple(
        Story(f"3.{n}0", f"Tale {n}", f"{_TEXT} {n}", "ab"[n % 2], names=("Zoë",) * n, meta={"Year": "=1"})
        for n in range(3)
    ),
)
_PIECES = [
    *",;\t|^\"'\n\r{}[]:<>&/\\ 0-=é\0\ufeff\u2028",
    *[
        "text",
        "id",
        "family",
        "title",
        "sep=;\n",
        '""',
        "null",
        "NaN",
        "1e999",
        "-1",
        "\\ud800",
        "N/A",
        "_x000D_",
    ],
    *['"text":', '"columns":', '"data":', '"anchor_text":', '"name_corrections":', "{}", "[]", "[[", '{"a":'],
    *[
        "XFD1048576",
        "99999999",
        "<f>A1</f>",
        ' t="e"',
        ' t="b"',
        ' s="1"',
        "<p>",
        "<div>",
        "&#0;",
        "> ",
        "* ",
    ],
]
_LAYOUTS = [
    *[Layout()] * 6,
    Layout(header_row=0),
    Layout(header_row=2),
    Layout(separator=";"),
    Layout("title"),
]


class _TooSlow(BaseException):
    """Not an Exception, which a reader would report as a damaged file."""


@cache
def samples(kind: str) -> list[tuple[str, bytes]]:
    """The valid files that inputs are made from."""
    grid = exports.grid(_CORPUS)
    triple = {"anchor_text": _TEXT, "text_a": "A b.", "text_b": "C d.", "text_a_is_closer": True}
    if kind == "tables":
        made = {f"a.{form}": exports.export(_CORPUS, form) for form in ("csv", "xlsx", "parquet")}
        made |= {"a.tsv": write_csv(grid, "\t"), "a.txt": write_csv(grid, ";")}
        made |= {"triples.csv": write_csv([list(triple), list(triple.values())])}
        files = [*CASES.glob("tables/*.csv"), *CASES.glob("tables/*.xlsx")]
    elif kind == "json":
        columns = {name: cells for name, *cells in zip(*grid, strict=True)}
        shapes = [columns, grid, {"columns": grid[0], "data": grid[1:]}, {"a": [_TEXT]}, {"data": [triple]}]
        made = {f"{number}.json": json.dumps(shape).encode() for number, shape in enumerate(shapes)}
        made |= {"a.jsonl": exports.export(_CORPUS, "jsonl")}
        files = [*CASES.glob("tables/*.json*")]
    else:
        made = {
            "a.md": f"---\na: b\n---\n# One\n\n> *{_TEXT}* [a](b)\n".encode(),
            "a.txt": _TEXT.encode("utf-16"),
        }
        files = [file for file in CASES.glob("stories/*") if file.suffix != ".txt" or "guten" in file.name]
    return [*made.items(), *((file.name, file.read_bytes()) for file in sorted(files))]


def mutated(rng: random.Random, data: bytes) -> bytes:
    """`data` with a few cuts, repeats and insertions; in a zip, mostly inside one entry."""
    if data.startswith(b"PK") and rng.random() < 0.9:
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
            names = old.namelist()
            weights = [
                8 if any(part in name for part in ("sheet", "document", "html")) else 1 for name in names
            ]
            (victim,) = rng.choices(names, weights)
            for name in names:
                new.writestr(name, mutated(rng, old.read(name)) if name == victim else old.read(name))
        return buffer.getvalue()
    for _ in range(rng.choice((1, 1, 2, 3, 6))):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice((0, 0, 1, 1, 4, 20, 200))
        piece, other = rng.choice(_PIECES).encode(), rng.randrange(len(data) + 1)
        many = rng.choice((2, 2, 2, 30, 30, 3000)) if len(data) < 50_000 else 1
        options = [
            piece,
            piece,
            b"",
            rng.randbytes(1),
            data[other : other + 40],
            data[start:end] * many,
            piece * many,
        ]
        data = data[:start] + rng.choice(options) + data[end:]
    return data


def attempt(kind: str, seed: int, number: int) -> str:
    """Read one input, and say how that ended. Any other end is an exception."""
    rng = random.Random(f"{kind} {seed} {number}")
    name, data = rng.choice(samples(kind))
    data = mutated(rng, data)
    try:
        if kind == "documents":
            document = Document.of(documents.read_story(name, data))
            document.view("characters" if len(document.text) < 5000 else "all").text.encode()
            return "read"
        corpus = imports.import_upload(name, data, rng.choice(_LAYOUTS)).corpus
        form = rng.choices(list(exports.FORMATS), (10, 1, 10, 2))[0]
        exported = exports.export(corpus, form) if corpus else b""
    except NarrsimError as error:
        if isinstance(error.__cause__, MemoryError):
            raise error.__cause__ from None
        return "refused"
    again = corpus and imports.import_upload(f"again.{form}", exported).corpus
    if corpus and again and exports.grid(again) != exports.grid(corpus):
        raise AssertionError(f"{name} came back changed from {form}")
    return "read"


def run(kind: str, seed: int, go_on: Callable[[int], bool]) -> Counter[str]:
    """How many inputs were read, were refused, or failed. Each failure is printed with its number."""

    def too_slow(*_: object) -> None:
        raise _TooSlow

    signal.signal(signal.SIGVTALRM, too_slow)
    ends = Counter[str]()
    for number in count():
        if not go_on(number):
            break
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_AN_INPUT)
        try:
            ends[attempt(kind, seed, number)] += 1
        except (Exception, _TooSlow) as error:
            ends["failed"] += 1
            print(f"attempt({kind!r}, {seed}, {number}): {ascii(error)[:200]}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return ends


def main() -> None:
    """Fuzz one kind of reader, and exit 1 if an input failed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("tables", "json", "documents"))
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--gigabytes", type=int, default=3, help="The cap on address space.")
    given = parser.parse_args()
    logging.disable()
    resource.setrlimit(resource.RLIMIT_AS, (given.gigabytes << 30,) * 2)
    end = time.monotonic() + given.seconds
    ends = run(given.kind, given.seed, lambda _: time.monotonic() < end)
    print(f"{given.kind}: {ends.total():,} inputs, {dict(ends)}, {time.process_time():.0f} CPU seconds")
    raise SystemExit(bool(ends["failed"]))


if __name__ == "__main__":
    main()
