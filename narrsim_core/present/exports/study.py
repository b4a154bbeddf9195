"""A study's tables, figures and manifest."""

import io
import json
import platform
import shlex
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from narrsim_core import __version__
from narrsim_core.present.exports.tables import to_csv, to_latex
from narrsim_core.present.wording.study import p_value, verdict
from narrsim_core.settings import Settings
from narrsim_core.stats.resampling import points
from narrsim_core.store.paths import write_folder
from narrsim_core.tasks.study import checks
from narrsim_core.tasks.study.cases import answers
from narrsim_core.tasks.study.run import Study

Row = dict[str, object]
_LIBRARIES = ("numpy", "scipy", "sentencex", "simplemma")
_MODEL_LIBRARIES = ("onnxruntime", "sentence-transformers", "torch", "torch-geometric")
_OPTIONAL_FILES = (
    "pilot_comparisons.tex",
    "pilot_differences.png",
    "pilot_differences.svg",
    "pilot_slices.csv",
)


def shown_results(study: Study) -> list[Row]:
    """The results as a reader or a paper wants them, in percent."""
    rows: list[Row] = []
    for name, result in study.results.items():
        low, high = result.p_at_1_ci
        row: Row = {
            "Method": name,
            "Correct": f"{result.correct}/{result.queries}",
            "P@1": _percent(result.p_at_1),
        }
        row |= {
            "95% interval": f"{_percent(low)} to {_percent(high)}",
            "MRR": _percent(result.mrr),
            "Hit@5": _percent(result.hit_at_5),
        }
        if study.published:
            theirs = study.published.get(name)
            figures = (theirs.p_at_1, theirs.mrr, theirs.hit_at_5) if theirs else ()
            row["Published P@1, MRR, Hit@5"] = ", ".join(filter(None, map(_percent, figures)))
        rows.append(row)
    return rows


def shown_comparisons(study: Study) -> list[Row]:
    """The planned comparisons, in percentage points."""
    rows: list[Row] = []
    for pair in study.comparisons:
        row: Row = {"Comparison": f"{pair.a} − {pair.b}", "Points": points(pair.difference)}
        row |= {
            "95% interval": " to ".join(map(points, pair.ci)),
            "p": p_value(pair.p),
            "Holm p": p_value(pair.p_holm),
        }
        row["Verdict"] = verdict(pair)
        if study.published:
            theirs = study.published_comparisons.get((pair.a, pair.b))
            row["Published"] = (
                theirs and f"{points(theirs.difference)} ({' to '.join(map(points, theirs.ci))})"
            )
        rows.append(row)
    return rows


def shown_slices(study: Study) -> list[Row]:
    """A row for each value of the column that the study was sliced by: each method's P@1 and interval."""
    rows: dict[str, Row] = {}
    for part in study.slices:
        row = rows.setdefault(
            part.value, {"Slice": f"{part.column}: {part.value or '(blank)'}", "Queries": part.queries}
        )
        ci = " to ".join(map(_percent, part.p_at_1_ci)) if part.p_at_1_ci else "one family: no interval"
        row[part.method] = f"{_percent(part.p_at_1)} ({ci})"
    return list(rows.values())


def slice_rows(study: Study) -> list[Row]:
    """The slices as plain fractions."""
    return [_flat(asdict(part)) for part in study.slices]


def result_rows(study: Study) -> list[Row]:
    """The results as plain fractions."""
    rows = []
    for name, result in study.results.items():
        theirs = study.published.get(name)
        published = {"published_p_at_1": theirs and theirs.p_at_1} if study.published else {}
        rows.append({"method": name} | _flat(asdict(result)) | published)
    return rows


def comparison_rows(study: Study) -> list[Row]:
    """The planned comparisons as plain fractions."""
    return [_flat(asdict(pair)) for pair in study.comparisons]


def case_rows(study: Study) -> list[Row]:
    """Each query with each method's rank and top hit. It has titles only, so it can be shared."""
    queries = (study.corpus.stories[place] for place in study.queries.test)
    rows: list[Row] = [
        {"query_id": query.id, "query": query.title, "family": query.family} for query in queries
    ]
    for name in study.results:
        for row, answer in zip(rows, answers(study, name), strict=True):
            row |= {f"{name} rank": answer.rank, f"{name} top hit": answer.top.title}
    return rows


def command(study: Study, source: Sequence[str]) -> str:
    """The command that repeats the study. `source` is the arguments that name its corpus."""
    changed = {
        name: value for name, value in asdict(study.settings).items() if value != getattr(Settings, name)
    }
    named = (name for name, method in study.methods.items() if method.cacheable)  # Files are in `source`.
    flags = {"methods": ",".join(named)} | asdict(study.design) | changed
    flags |= {"by": study.slices[0].column} if study.slices else {}
    return shlex.join(
        [
            "narrsim",
            "study",
            *source,
            *(part for name, value in flags.items() for part in (f"--{name}", str(value))),
        ]
    )


def manifest(study: Study, source: Sequence[str]) -> dict[str, Any]:
    """All that another machine needs to get the same numbers."""
    libraries = _LIBRARIES + (_MODEL_LIBRARIES if study.backends else ())
    return {
        "command": command(study, source),
        "data": {"name": study.corpus.name, "sha256": study.corpus.digest, "note": study.corpus.note},
        "methods": list(study.results),
        "settings": asdict(study.settings) | asdict(study.design),
        "backends": study.backends,
        "versions": {"narrsim": __version__, "python": platform.python_version()}
        | {name: version(name) for name in libraries},
    }


def files(study: Study, source: Sequence[str]) -> dict[str, bytes]:
    """Everything for a paper, by file name."""
    from narrsim_core.present.figures import paper

    about = manifest(study, source)
    notes = {"limits": checks.LIMITS, "release_note": checks.release_note(study.checks)}
    made = {
        "pilot_results.csv": to_csv(result_rows(study)),
        "pilot_results.tex": to_latex(shown_results(study)),
        "pilot_comparisons.csv": to_csv(
            comparison_rows(study), ["a", "b", "difference", "ci_low", "ci_high", "p", "p_holm"]
        ),
        "pilot_cases.csv": to_csv(case_rows(study)),
        "pilot_summary.json": _json({"settings": about["settings"]} | study.to_dict() | notes),
        "pilot_manifest.json": _json(about),
    }
    if study.slices:
        made["pilot_slices.csv"] = to_csv(slice_rows(study))
    figures = {"pilot_accuracy": paper.accuracy(study)}
    if study.comparisons:
        made["pilot_comparisons.tex"] = to_latex(shown_comparisons(study))
        figures["pilot_differences"] = paper.differences(study)
    return made | {
        f"{name}.{kind}": paper.render(figure, kind)
        for name, figure in figures.items()
        for kind in ("png", "svg")
    }


def write_files(study: Study, source: Sequence[str], folder: Path) -> None:
    """Write all of `files` into `folder`, in place of any earlier study's."""
    write_folder(folder, files(study, source), _OPTIONAL_FILES)


def archive(study: Study, source: Sequence[str]) -> bytes:
    """`files` as one zip."""
    return zipped(files(study, source))


def zipped(by_name: Mapping[str, bytes]) -> bytes:
    """Files as one zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as out:
        for name, data in by_name.items():
            out.writestr(name, data)
    return buffer.getvalue()


def _percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def _flat(record: dict[str, Any]) -> Row:
    row: Row = {}
    for name, value in record.items():
        row |= (
            dict(zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True))
            if name.endswith("ci")
            else {name: value}
        )
    return row


def _json(value: object) -> bytes:
    return json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False).encode()
