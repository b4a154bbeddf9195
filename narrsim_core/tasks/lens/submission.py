"""LENS's entry for SemEval-2026 Task 4: one zip, with a file for each track."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

from narrsim_core.errors import InputError
from narrsim_core.index.space import Space
from narrsim_core.lens.triples import count_test_triples
from narrsim_core.stories import Story, Triple
from narrsim_core.tasks.triples import embed_stories, judge_triples, track_a, track_b

TRACK_B_STORIES = 849
TRACK_B_FILE = f"the organisers' test/test_track_b.jsonl ({TRACK_B_STORIES} stories)"


@dataclass(frozen=True)
class Submission:
    """The zip, and why the task would not take it for both tracks."""

    data: bytes
    warnings: list[str]


def submission(
    space: Space, rows: Sequence[Triple | None], texts: Sequence[Story] | None = None
) -> Submission:
    """Track A answers `rows`, and Track B embeds `texts`. The triples' stories cannot stand in for those."""
    triples, warnings = [row for row in rows if row], []
    if texts is None:
        warnings.append(f"The zip holds Track A only. Track B needs {TRACK_B_FILE}.")
    elif len(texts) != TRACK_B_STORIES:
        problem = f"This Track B file has {len(texts):,} stories, but a submission needs {TRACK_B_FILE}."
        if count_test_triples(triples):
            raise InputError(f"{problem} For other texts' vectors, use narrsim embed.")
        warnings.append(f"{problem} The zip is only a trial.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "track_a.jsonl", track_a(rows, judge_triples(space, triples, "lens").margins["lens"])
        )
        if texts:
            archive.writestr("track_b.npy", track_b(embed_stories(space, texts)))
    return Submission(buffer.getvalue(), warnings)
