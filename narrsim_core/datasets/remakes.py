"""The Movie Remake Dataset (Chaturvedi, Srivastava and Roth, NAACL 2018)."""

import csv
import hashlib
import zipfile
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from narrsim_core.errors import InputError
from narrsim_core.stories import Annotation, Corpus, Story, Tokens

TSV = "movieRemakesManuallyCleaned.tsv"
NOTE = (
    "Movie Remake Dataset (Chaturvedi, Srivastava and Roth 2018); plots from the CMU Movie "
    "Summary Corpus (Bamman, O'Connor and Smith 2013, CC BY-SA)."
)
_COLUMNS = 21


def read_remakes(folder: Path | zipfile.Path) -> Corpus:
    """The films in `folder`, with their annotations and released lists when those are there."""
    stories = []
    for line in (folder / TSV).read_text(encoding="utf-8").split("\n"):
        family, *cells = line.split("\t")
        for story_id, title, text in zip(cells[::3], cells[1::3], cells[2::3], strict=False):
            annotation = _annotation(folder / "processedSummaries" / f"{story_id}.processed")
            title = unquote(title).replace("_", " ")
            stories.append(Story(story_id, title, text.strip(), family, annotation=annotation))
    rows = list(csv.reader((folder / "predictionsStoryKernel.csv").read_text().splitlines()))[1:]
    predictions = {row[1]: row[3] for row in rows}
    return Corpus("remakes", tuple(stories), tuple(predictions), predictions, NOTE)


def _annotation(file: Path | zipfile.Path) -> Annotation | None:
    if not file.is_file():
        return None
    data = file.read_bytes()
    return Annotation(hashlib.sha256(data).hexdigest(), partial(_tokens, data, file.name))


def _tokens(data: bytes, name: str) -> Tokens:
    cells = data.decode().rstrip("\n").replace("\n", "\t").split("\t")[_COLUMNS:]
    if len(cells) % _COLUMNS:
        raise InputError(f"{name}: expected {_COLUMNS} tab-separated columns in every row.")
    starts, ends = (list(map(int, cells[column::_COLUMNS])) for column in (3, 4))
    return Tokens(starts, ends, *(cells[column::_COLUMNS] for column in (1, 9, 10, 11, 20)))
