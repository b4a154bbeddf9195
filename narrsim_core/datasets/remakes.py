"""The Movie Remake Dataset (Chaturvedi, Srivastava and Roth, NAACL 2018)."""

import hashlib
import re
from collections.abc import Collection
from functools import partial
from urllib.parse import unquote

from narrsim_core.datasets.corpora import Collector
from narrsim_core.datasets.delimited import read_delimited
from narrsim_core.datasets.files import Tree, decode
from narrsim_core.datasets.report import Imported
from narrsim_core.datasets.tables import squash
from narrsim_core.errors import InputError
from narrsim_core.stories import Annotation, Corpus, Tokens

FOLDER = "MovieRemakeDataset_NAACL2018"
TSV = "movieRemakesManuallyCleaned.tsv"
QUERIES = "testInstances.csv"
PREDICTIONS = "predictionsStoryKernel.csv"
ANNOTATIONS = "processedSummaries"
NOTE = (
    "Movie Remake Dataset (Chaturvedi, Srivastava and Roth 2018); plots from the CMU Movie "
    "Summary Corpus (Bamman, O'Connor and Smith 2013, CC BY-SA)."
)
_COLUMNS = 21
_TWO_FILMS = re.compile(r"\s*\d+(?:\t\d+\t[^\t\n]+\t[^\t\n]+){2}")
_REPLACE = "Fetch the dataset again, or delete that file."


def looks_like_tsv(name: str, data: bytes) -> bool:
    """Whether this is the dataset's TSV: by its name, or by a first row of two films or more."""
    return name == TSV or bool(_TWO_FILMS.match(decode(name, data)))


def read_remakes(name: str, tsv: bytes, tree: Tree | None = None, prefix: str = "") -> Imported:
    """The films in `tsv`, with the annotations and released lists that are under `prefix` in `tree`."""
    collector = Collector(name)
    for number, line in enumerate(re.split("\r\n?|\n", decode(name, tsv)), 1):
        family, *cells = map(_unquoted, line.rstrip("\t ").split("\t"))
        if not cells:
            if family:
                collector.note(f"row {number}", "skipped", "no films")
            continue
        if len(cells) % 3 or not all(cell.strip() for cell in (family, *cells[::3])):
            raise InputError(
                f"{name}, row {number}: expected a family id, then an id, a title and a summary for "
                f"each film, but found {len(cells) + 1} cells or an empty id. Use the file as released."
            )
        for film, title, text in zip(map(str.strip, cells[::3]), cells[1::3], cells[2::3], strict=True):
            file = f"{prefix}{ANNOTATIONS}/{film}.processed"
            found = tree is not None and film.isalnum() and file in tree
            annotation = _annotation(file, tree.read(file), len(text.strip())) if tree and found else None
            title = unquote(title).replace("_", " ").strip()
            collector.add(f"row {number}", film, title, text.strip(), family.strip(), annotation=annotation)
    stories = collector.stories()
    bare = [story.id for story in stories if not story.annotation]
    if 0 < len(bare) < len(stories):
        detail = f"{len(bare)} films, such as {bare[0]}, have no file in {ANNOTATIONS}"
        collector.note("", "flagged", f"{detail}, so the corpus counts as plain text")
    films = {story.id for story in stories}
    listed = _released(tree, prefix + QUERIES, films, "movieid")
    hits = _released(tree, prefix + PREDICTIONS, films, "testmovieid", "predictedmovieid")
    predictions = {row[0]: row[1] for row in hits}
    queries = tuple(dict.fromkeys(row[0] for row in listed) or predictions)
    corpus = Corpus("remakes", stories, queries or None, predictions or None, NOTE)
    return Imported("remakes", collector.report(), corpus)


def _unquoted(cell: str) -> str:
    """The release has no quoting, but a spreadsheet adds it to a copy that it saves."""
    inside = cell[1:-1]
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') if quoted else cell


def _released(tree: Tree | None, file: str, films: Collection[str], *wanted: str) -> list[list[str]]:
    """The film ids in the `wanted` columns of a released list, if it is there."""
    if tree is None or file not in tree:
        return []
    table = read_delimited(file, tree.read(file), lambda name: "chosen" if squash(name) in wanted else None)
    columns = {squash(column): column for column in table.header}
    if missing := [name for name in wanted if name not in columns]:
        raise InputError(f"{file} has no column “{missing[0]}”. {_REPLACE}")
    rows = [[row[columns[name]] for name in wanted] for row in table.rows]
    for row, ids in zip(table.rows, rows, strict=True):
        if unknown := [film for film in ids if film not in films]:
            raise InputError(f"{file}, {row.where}: the film “{unknown[0]}” is not in {TSV}. {_REPLACE}")
    return rows


def _annotation(file: str, data: bytes, length: int) -> Annotation:
    return Annotation(hashlib.sha256(data).hexdigest(), partial(_tokens, data, file, length))


def _tokens(data: bytes, file: str, length: int) -> Tokens:
    text = data.decode(errors="replace").replace("\r\n", "\n").rstrip("\n")
    cells = text.replace("\n", "\t").split("\t")[_COLUMNS:]
    try:
        starts, ends = (list(map(int, cells[column::_COLUMNS])) for column in (3, 4))
    except ValueError:
        starts = ends = []
    if not starts or len(cells) != _COLUMNS * text.count("\n"):
        raise InputError(
            f"{file}, row {_first_bad_row(text)}: expected {_COLUMNS} tab-separated columns, with "
            f"offsets in the fourth and fifth. {_REPLACE}"
        )
    if max(ends) > length or min(starts) < 0:
        raise InputError(f"{file}: its offsets run past the film's summary in {TSV}. {_REPLACE}")
    return Tokens(starts, ends, *(cells[column::_COLUMNS] for column in (1, 9, 10, 11, 20)))


def _first_bad_row(text: str) -> int:
    for number, line in enumerate(text.split("\n")[1:], 2):
        cells = line.split("\t")
        if len(cells) != _COLUMNS or not (cells[3].isdecimal() and cells[4].isdecimal()):
            return number
    return 1
