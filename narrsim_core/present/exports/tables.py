"""Rows as CSV, LaTeX or plain text. A row is a mapping from column to value."""

from collections.abc import Mapping, Sequence

from narrsim_core.datasets.delimited import write_csv

Rows = Sequence[Mapping[str, object]]

_LATEX = str.maketrans(
    {symbol: f"\\{symbol}" for symbol in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "−": "$-$"}
    | {"<": "$<$", ">": "$>$", "[": "{[}", "]": "{]}"}
)


def to_csv(rows: Rows, header: Sequence[str] = ()) -> bytes:
    """CSV that a spreadsheet opens with its accents, and in which no text can become a formula."""
    names = header or columns(rows)
    return write_csv([names, *([row.get(name) for name in names] for row in rows)])


def to_latex(rows: Rows) -> bytes:
    """A `tabular` for the booktabs package."""
    head, *body = (" & ".join(cell.translate(_LATEX) for cell in line) + r" \\" for line in _grid(rows))
    align = "l".ljust(len(columns(rows)), "r")
    lines = [
        rf"\begin{{tabular}}{{{align}}}",
        r"\toprule",
        head,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join([*lines, ""]).encode()


def to_text(rows: Rows) -> str:
    """Aligned columns for a terminal."""
    grid = _grid(rows)
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in grid)


def columns(rows: Rows) -> list[str]:
    """Every column of any row, in order of appearance."""
    return list(dict.fromkeys(column for row in rows for column in row))


def _grid(rows: Rows) -> list[list[str]]:
    names = columns(rows)
    return [names, *(["" if row.get(name) is None else str(row[name]) for name in names] for row in rows)]
