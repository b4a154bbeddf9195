"""The parts of the Name mask page."""

import streamlit as st

from narrsim_core.present.figures.markup import highlighted
from narrsim_core.present.figures.study import mask_plot
from narrsim_core.present.wording.labels import mask_label, method_label, method_name
from narrsim_core.stats.resampling import points
from narrsim_core.tasks.masks import Leak, leaks, missed_names
from narrsim_core.tasks.study import published
from narrsim_core.tasks.study.cases import cases
from narrsim_core.tasks.study.run import Study
from narrsim_core.text.cautions import check_story, reading_cautions
from narrsim_core.text.document import Document
from narrsim_core.text.masks import PLACEHOLDER, display
from narrsim_core.ui.display import chart, table
from narrsim_core.ui.frame import App
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background
from narrsim_core.ui.mask_editor import edit_masks
from narrsim_core.ui.picker import pick_story
from narrsim_core.ui.state import address
from narrsim_core.ui.studies import Setup, choose_method
from narrsim_core.ui.text import literal, warnings


def show_effect(study: Study) -> None:
    """Each method under each mask, and its paired drop."""
    explain(
        f"A mask replaces names with the word “{PLACEHOLDER}” before anything is counted. Each story "
        "is matched against all the others, and a method is right if it ranks a retelling first ([P@1]). "
        "A method with no orange dot never sees a name."
    )
    chart(mask_plot(study), "masks")
    rows = []
    for name, result in study.results.items():
        if (method := study.methods[name]).mask != "none" and not method.blind:
            pair = study.difference(name, method.name)
            effect = "is inconclusive" if not pair.conclusive else "helps" if pair.difference > 0 else "hurts"
            rows.append(
                {
                    "Method": method_label(method.name),
                    "Mask": mask_label(method.mask),
                    "Right with names (%)": round(100 * study.results[method.name].p_at_1, 1),
                    "Right without (%)": round(100 * result.p_at_1, 1),
                    "Change (points)": round(100 * pair.difference, 1),
                    "95% interval": " to ".join(map(points, pair.ci)),
                    "Hiding names": effect,
                }
            )
    with st.container(key="by-method"):
        table(rows, "mask_effects", wrap=True)


def show_story(app: App) -> None:
    """Any story with its hidden names highlighted, beside what a method then reads."""
    story = pick_story(app.corpus, "a", "Story", height=110)
    check_story(story)
    if not story.private:
        story = app.corpus.story(story.id)
    if not story.annotation:
        [story] = edit_masks({"a": story})
    mask = app.mask if story.annotation else app.plain_mask
    view, missed = Document.of(story, tagged=True).view(mask), missed_names(story, mask)
    warnings(reading_cautions(story))
    left, right = st.columns(2)
    with left:
        literal(
            f"{mask_label(mask)}: {len(view.hidden):,} mentions"
            + (f", with {len(missed):,} name words left (underlined)" if missed else ""),
            "title",
        )
        st.html(highlighted(view.document.text, {"name": view.hidden, "missed": missed}))
    with right:
        literal("What a method reads", "title")
        literal(display(view.text), "story")
    st.caption(
        f"Names come from {'the dataset’s tags' if story.annotation else 'the story’s own words'}. The "
        "sidebar chooses the mask."
    )


def show_leaks(app: App) -> None:
    """What each mask hides and misses."""
    if not (found := background("Measuring the masks", ("leaks", app.key), lambda: leaks(app.space))):
        return
    rows = [_leak_row(leak, app.corpus.annotated) for leak in found]
    table(rows, "mask_leaks", wrap=True)
    if app.corpus.annotated:
        st.caption(
            "Percentages of words, against the dataset's own tagger, which makes mistakes too. The methods "
            "that count words read the tags; the other methods, Compare and Search read plain text. "
            f"{published.MASK_NOTE}"
        )
    else:
        st.caption(
            "This corpus has no tags, so leaks are counted against the names that “all” finds, and a name "
            "that it misses goes uncounted. With the remakes, this table measures “all” against a tagger."
        )


def show_flips(setup: Setup, study: Study) -> None:
    """The queries that the mask fixes or breaks, each a link to its case."""
    method = choose_method("Method", [name for name in study.results if ":" not in name], "flips", "lemma")
    masked = f"{method}:{setup.app.mask}"
    flips = [case for case in cases(study, masked, method) if case.outcome in ("fixed", "broken")]
    broken = sum(case.outcome == "broken" for case in flips)
    literal(
        f"With {mask_label(setup.app.mask).lower()}, {method_name(method)} loses {broken} right answers and "
        f"gains {len(flips) - broken}."
    )
    query = setup.query | {"method_a": masked, "method_b": method}
    rows = [
        {
            "Case": address("cases", **query, outcome=case.outcome, case=case.query.id),
            "Story": case.query.title,
            "The mask": "breaks it" if case.outcome == "broken" else "fixes it",
            "Top hit with names": case.b.top.title,
            "Top hit without": case.a.top.title,
        }
        for case in sorted(flips, key=lambda case: case.outcome)
    ]
    if rows:
        table(rows, "mask_flips", column_config={"Case": st.column_config.LinkColumn(display_text="Open")})


def _leak_row(leak: Leak, tagged: bool) -> dict[str, object]:
    shares = {"Words hidden": leak.words_hidden, "Proper nouns left": 1 - leak.recall}
    row: dict[str, object] = {
        "Mask": mask_label(leak.mask),
        "Finds names in": "the dataset's tags" if leak.annotated else "plain text",
    }
    more = {
        "Person names left": leak.people_left,
        "Hidden that are proper nouns": leak.precision,
        "Hidden that are person names": leak.people_precision,
    }
    return row | {
        f"{name} (%)": round(100 * (share or 0.0), 1)
        for name, share in (shares | more if tagged else shares).items()
    }
