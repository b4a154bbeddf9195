from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrsim_core.stories import Story
from narrsim_core.text.body import body, restorable
from narrsim_core.text.cautions import check_story

PARTS = [
    "Ines carries the post over the pass with her mule. A slide buries the road one spring.",
    "She finds a stranger's letter in the snow. It names the man who sold the village well.",
    "Ines reads it aloud in the square. The mayor flees before the bells have stopped.",
]
STORY = "\n\n".join(PARTS)
GUTENBERG = """The Project Gutenberg EBook of The Post, by Ada Lorne

This eBook is for the use of anyone anywhere at no cost.

*** START OF THIS PROJECT GUTENBERG EBOOK THE POST ***

Produced by Some Volunteers

THE POST

BY

ADA LORNE

LONDON
1901

CONTENTS

  I. The Slide
 II. The Letter

{}

End of Project Gutenberg's The Post, by Ada Lorne

*** END OF THIS PROJECT GUTENBERG EBOOK THE POST ***

Updated editions will replace the previous one."""


def read(text, **fields):
    return body(replace(Story.from_text(text), **fields))


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "headings",
    [
        "Act I|Act II|Act III",
        "Chapter One: The Slide|Chapter Two: The Letter|Chapter Three: Fire",
        "CHAPTER I.\n\nTHE SLIDE|CHAPTER II.\n\nTHE LETTER|CHAPTER III.\n\nTHE BELLS",
        "I. The Slide|II. The Letter|III. The Bells",
        "1.|2.|3.",
        "FIRST ACT|SECOND ACT|THIRD ACT",
        "**Part One**|— Part 2 —|[Part 3]",
        "== Plot ==|## The letter|* * *",
        "Prologue|The Letter|Epilogue",
    ],
)
def test_headings_are_set_aside(headings, gap):
    found = read("\n\n".join(map(gap.join, zip(headings.split("|"), PARTS, strict=True))))
    assert found.text == STORY
    assert " ".join(piece.text for piece in found.skipped).split() == headings.replace("|", " ").split()


@pytest.mark.parametrize(
    "title",
    [
        "The Post\n\n",
        "THE POST.\n\nBy Ada Lorne\n\n",
        "The Post (1931)\n",
        "Title: Post\nAuthor: A. Lorne\n\n",
    ],
)
def test_a_title_is_set_aside(title):
    found = read(title + STORY)
    assert found.text == STORY
    assert {piece.kind for piece in found.skipped} == {"title"}


def test_an_act_that_opens_a_line_loses_only_its_number():
    assert read("\n\n".join(f"Act {n}: {part}" for n, part in enumerate(PARTS, 1))).text == STORY


def test_a_gutenberg_book_loses_its_licence_title_page_and_contents():
    assert read(GUTENBERG.format(STORY)).text == STORY


@pytest.mark.parametrize("mark", ["[1]", "[a]", "[^2]", "²", "1", "(3)", "[2][3]", "[citation needed]"])
def test_footnote_marks_are_set_aside(mark):
    assert read(STORY.replace("snow.", f"snow.{mark}")).text == STORY


def test_notes_and_pictures_are_set_aside():
    found = read(f"{PARTS[0]}\n\n[Illustration: A mule]\n\n{PARTS[1]}\n\n{PARTS[2]}\n\n[1] A pass in Aragon.")
    assert found.text == STORY
    assert [piece.kind for piece in found.skipped] == ["illustration", "footnote"]


@pytest.mark.parametrize(
    "text",
    [
        "Act quickly, she said. Part two of the plan had failed.\n\nChapter one of his life was over.",
        "She ran.\n\nRun!\n\nHe followed her into the B12 bunker with Agent47, over 5 m² of mud, for $3.50.",
        'Ines shrugged. "I only meant—"\n\nThe mayor would not hear her out, and he left the square.',
        "A thief leaves prison\nHe gathers a crew\nThey rob a vault",
        "1. A thief leaves prison\n\n2. He gathers a crew\n\n3. They rob a vault",
        "INES\nWho sold the well?\n\nMAYOR\nNot I.\n\nINES\nThen read this letter aloud to the village.",
        "She had at last seen through the mayor and his\nplot.\nHe fled in the winter of '\n12.",
        "The End",
    ],
)
def test_what_only_looks_like_a_wrapper_stays(text):
    assert read(text).text == text


def test_a_broken_word_is_joined_but_keeps_a_hyphen_of_its_own():
    text = "In-\nes saw the vil-\nlage and her well-\nknown mule. So-yeon, So-\nyeon and an Anglo-\nSaxon."
    assert (
        read(text).text
        == "Ines saw the village and her well-known mule. So-yeon, So-yeon and an Anglo-Saxon."
    )


def test_each_kind_is_named_and_can_be_put_back_alone():
    story = Story.from_text(f"The Post\n\nAct I\n\n{STORY}[1]")
    assert "as not story: footnote mark, title, heading." in " ".join(check_story(story))
    assert restorable(story) == ["footnote mark", "title", "heading"]
    assert read(story.text, restored=("title",)).text == f"The Post\n\n{STORY}"
    assert read(story.text, restored=("heading",)).text == f"Act I\n\n{STORY}"
    assert read(story.text, restored=tuple(restorable(story))).text == story.text


@given(
    st.lists(st.sampled_from([*PARTS, "Act I", "Act 2: ", "The Post", "[1]", "2", "\n", "\n\n", " ", "."]))
)
def test_no_letter_goes_silently(pieces):
    story = Story.from_text("".join(pieces))
    found = body(story)
    kept = found.text + "".join(piece.text for piece in found.skipped)
    assert sorted(filter(str.isalnum, kept)) == sorted(filter(str.isalnum, story.text))
