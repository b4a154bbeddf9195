"""The answer on the Compare page: the verdict, the episodes and who plays whom."""

import streamlit as st

from narrsim_core.present.figures.answer import gauge_row, side_by_side
from narrsim_core.present.wording import answer as words
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.run import Answer, answer
from narrsim_core.text.cautions import check_story
from narrsim_core.ui.display import csv_button, table
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background, jobs
from narrsim_core.ui.text import finding, literal, warnings


def are_stories(a: Story, b: Story) -> bool:
    """Whether both have words. If not, the page says so."""
    if empty := [story.title for story in (a, b) if not story.text]:
        literal(f"“{empty[0]}” is empty. Paste, upload or pick a story.", "warning")
        return False
    check_story(a)
    check_story(b)
    return True


def run(a: Story, b: Story) -> Answer | None:
    """The answer, which waits for no corpus; None until it is there."""
    return background("Comparing", ("compare", a, b), lambda: answer(a, b), private=a.private or b.private)


def has_failed(a: Story, b: Story) -> bool:
    """Whether `run` has ended in an error, such as a model that cannot be fetched."""
    job = jobs(private=a.private or b.private).get(("compare", a, b))
    return bool(job and job.error)


def show_answer(found: Answer) -> None:
    """The sentence, the gauges, the two texts, and the casts if the plots are related."""
    finding(found.reading.reasons, lead=found.reading.headline)
    warnings(found.warnings)
    st.html(gauge_row(words.gauges(found)))
    explain("[Plot], [setting] and names are judged apart. A tick on a bar marks where its answer changes.")
    st.subheader("Episodes" if found.episodes else "The two stories", anchor=False)
    if not found.episodes:
        st.html(side_by_side(found))
        return
    literal(words.episodes_sentence(found))
    st.html(side_by_side(found))
    csv_button(found.to_dict()["episodes"], "episodes")
    st.subheader("Who plays whom", anchor=False)
    literal(words.roles_sentence(found))
    if found.roles:
        table(words.role_rows(found), "who_plays_whom", wrap=True)
        literal(words.unpaired_sentence(found), "small")
