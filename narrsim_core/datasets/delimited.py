"""CSV and TSV, with whichever separator the spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from narrsim_core import limits
from narrsim_core.datasets.files import decode, suffix
from narrsim_core.datasets.tables import HEAD_ROWS, Known, Line, Table, filled, from_grid, named_header
from narrsim_core.errors import InputError

_AS_TEXT = re.compile(r'="([^"]*)"')  # How exports keep Excel from turning 007 into 7.
_HEAD_CHARACTERS = 2**20

csv.field_size_limit(limits.UPLOAD_BYTES)


class _QuotingError(InputError):
    pass


def read_delimited(name: str, data: bytes, known: Known) -> Table:
    """The table in a CSV or TSV file."""
    text = decode(name, data)
    candidates = "\t,;|" if suffix(name) == ".tsv" else ",;\t|"
    separator = max(candidates, key=lambda candidate: _fit(text[:_HEAD_CHARACTERS], candidate, known))
    try:
        return from_grid(name, _lines(name, text, separator, quoted=True), known)
    except _QuotingError:
        if separator != "\t":
            raise
    # Much TSV has no quoting at all, and a story may well open with a quotation.
    return from_grid(name, _lines(name, text, separator, quoted=False), known)


def has_header(name: str, data: bytes, known: Known) -> bool:
    """Whether a text file opens with two known headers or more, as a table does and a story does not."""
    head = decode(name, data)[:_HEAD_CHARACTERS]
    return any(_fit(head, separator, known)[0] > 1 for separator in ",;\t|")


def _fit(head: str, separator: str, known: Known) -> tuple[int, float]:
    """How many known headers this separator reveals, then how evenly it cuts the rows."""
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    lines = list(islice(filled(enumerate(rows)), HEAD_ROWS))
    if not lines:
        return 0, 0
    count, start = named_header(lines, known)
    widths = Counter(len(cells) for _, cells in lines[start:])
    width, alike = max(widths.items(), key=lambda pair: (pair[1], pair[0]))
    if count and len(lines[start][1]) == 1:  # One column: the best separator is one that cuts nothing.
        return count, widths[1] / widths.total() / 2
    return count, alike / widths.total() * (width > 1)


def _lines(name: str, text: str, separator: str, *, quoted: bool) -> Iterator[Line]:
    rows = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    number = 0
    try:
        for number, cells in enumerate(rows, 1):
            yield number, [kept[1] if (kept := _AS_TEXT.fullmatch(cell)) else cell for cell in cells]
    except csv.Error as error:
        raise _QuotingError(
            f"{name}, row {number + 1}: a cell opens with a double quote but does not end with one. "
            'Close it, and write each quote inside it twice (""), or save the table as xlsx.'
        ) from error
