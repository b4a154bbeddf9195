import textwrap
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from narrsim_core.errors import InputError
from narrsim_core.stories import Story
from narrsim_core.tasks.masks import leaks
from narrsim_core.text.cautions import check_story
from narrsim_core.text.document import Document
from narrsim_core.text.sentences import act_bounds
from narrsim_core.text.words import STOP_WORDS

SCREENPLAY = """INT. KITCHEN - NIGHT

MARLOWE, forty, pours a drink. ROSE watches him.

MARLOWE
You came back.

ROSE (V.O.)
I never left, Marlowe."""


def masked(text, mask="all", **corrections):
    return Document.of(replace(Story.from_text(text), **corrections)).view(mask).text


@pytest.mark.parametrize(
    ("text", "mask", "expected"),
    [
        ("Then Dr. Ann O'Hara lives in Paris.", "all", "Then character lives in character."),
        ("Then Dr. Ann O'Hara lives in Paris.", "characters", "Then character lives in Paris."),
        ("Rose waits. Fearing Rose, he runs.", "all", "character waits. Fearing character, he runs."),
        ("Soldiers burn Tom's farm. Years pass.", "all", "Soldiers burn character's farm. Years pass."),
        ("Tom waits.", "none", "Tom waits."),
    ],
)
def test_names_are_hidden_and_other_capitals_are_not(text, mask, expected):
    assert masked(text, mask) == expected


def test_screenplay_names_in_capitals_are_hidden_and_directions_are_not():
    text = masked(SCREENPLAY)
    assert "marlowe" not in text.lower()
    assert "ROSE" not in text
    assert text.startswith("INT. KITCHEN - NIGHT")


def test_the_user_can_add_and_release_a_name():
    text = "The fox meets Tom at Easter. The fox runs."
    assert masked(text, names=("fox",), not_names=("Easter",)) == (
        "The character meets character at Easter. The character runs."
    )


def test_entities_need_annotations():
    with pytest.raises(InputError, match="needs the remake dataset's annotations"):
        masked("Tom waits.", "entities")


def test_aliases_merge_but_a_couple_does_not():
    story = Story.from_text("Tom Hale sails. Later Hale drowns. Then Mrs. Hale weeps, and Tom haunts her.")
    cast = Document.of(story).cast
    assert [set(person.aliases) for person in cast] == [{"Tom Hale", "Hale", "Tom"}, {"Mrs. Hale"}]


def test_a_bare_surname_is_a_ladys_husband_only_if_the_pronouns_say_so():
    def cast(he, his):
        story = Story.from_text(f"Lady Hale waits. Then Hale says {he} is ill. Later Hale sells {his} ship.")
        return [person.aliases for person in Document.of(story).cast]

    assert cast("he", "his") == [("Hale",), ("Lady Hale",)]
    assert cast("she", "her") == [("Lady Hale", "Hale")]


def test_wrapped_lines_and_curly_quotes_read_as_the_clean_text(demo):
    for story in demo.corpus.stories:
        saved = textwrap.fill(story.text, 40, break_on_hyphens=False).replace("\n", "\r\n").replace("'", "’")
        messy, clean = Document.of(Story.from_text(saved)).view("all"), Document.of(story).view("all")
        assert messy.passages == clean.passages
        assert messy.document.lemmas("all") == clean.document.lemmas("all")


@pytest.mark.parametrize("marker", ["- ", "• ", "{}. ", "  {}) ", ""])
@pytest.mark.parametrize("stop", ["", "."])
def test_an_outline_has_a_sentence_for_each_line(marker, stop):
    beats = [f"{beat}{stop}" for beat in ("A thief leaves prison", "He gathers a crew", "They rob a vault")]
    outline = "\n".join(marker.format(n) + beat for n, beat in enumerate(beats, 1))
    assert Document.of(Story.from_text(outline)).originals == beats


def test_a_language_without_markers_gets_a_caution():
    polish = "Stary rybak wypływa samotnie na morze i przez trzy dni walczy z ogromną rybą. " * 3
    assert "looks Polish" in check_story(Story.from_text(polish))[0]


def test_earlier_acts_take_the_remainder():
    assert act_bounds(8, 3) == [(0, 3), (3, 6), (6, 8)]
    assert act_bounds(1, 3) == [(0, 1), (1, 1), (1, 1)]


def test_the_stop_words_are_the_pilots():
    assert STOP_WORDS == ENGLISH_STOP_WORDS


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        ("A fox runs.", "is short"),
        ("Лиса бежит в лес.", "The mask finds names only by their capitals"),
        ("Małgorzata przewozi ludzi przez rzekę w starej łodzi.", "looks Polish"),
        ("Der Fuchs ist nicht mit der Katze auf dem Dach.", "German, which capitalises every noun"),
    ],
)
def test_unreliable_stories_get_a_caution(text, caution):
    assert caution in " ".join(check_story(Story.from_text(text)))


def test_a_story_past_the_limit_is_refused():
    assert Story.from_text("word " * 200_000).words == 200_000
    with pytest.raises(InputError, match="200,000 words"):
        Story.from_text("word " * 200_001)


@given(st.text() | st.text("Aa Bb.'\n-“!:"))
def test_no_letter_falls_outside_the_sentences(text):
    story = Story.from_text(text)
    kept = "".join(story.text[start:end] for start, end in Document.of(story).sentences)
    assert [c for c in kept if c.isalnum()] == [c for c in story.text if c.isalnum()]


def test_plain_text_masks_against_the_remakes_tags(remakes):
    plain = {leak.mask: leak for leak in leaks(remakes) if not leak.annotated}
    assert plain["all"].recall >= 0.97
    assert plain["all"].precision >= 0.90
    assert plain["characters"].people_left <= 0.03
    assert plain["characters"].people_precision > plain["all"].people_precision
