"""`python -m benchmarks.plot [PART …]`. It needs the public data that docs/plot.md lists."""

from typing import Annotated

import typer

from benchmarks.plot import held_out, unseen

PARTS = {
    "moved": unseen.moved,
    "families": held_out.by_family,
    "sets": held_out.by_set,
    "others": unseen.other_sets,
    "literature": unseen.literature,
    "semeval": unseen.semeval,
    "remakes": unseen.remakes,
}


def main(parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None) -> None:
    """Measure the plot model. Intervals are 95%, over families."""
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    typer.run(main)
