import pytest

from narrsim_core.stories import Story
from narrsim_core.text.document import Document


@pytest.mark.parametrize(
    "sentences",
    [
        'Ines spoke.| "I crossed the pass.| The road was gone.| I dug for a day."| Nobody moved.',
        '"Dig!" she cried.| "Why?" Pau asked.| He waited...| Nothing came.',
        'She shouted, "Bring the mule!| Pau ran to the barn.| It was empty.| He said, "Gone."| She wept.',
        "They'd seen 'em go.| Pau kept diggin' at the slide.| 'Tis no use.| The boys' lamp went out.",
        "Mr. J. R. Vidal paid $3.50 at 5 p.m. on the dot.| Dr. Roig left the U.S.| Then St. John came.",
        "ines keeps a mule.| mr. vidal steals it!| why?| nobody knows.",
        "INES KEEPS A MULE.| PAU STEALS IT.",
        "INES. Who is there?|\nPAU. A friend.| Open up.|\nINES. Go home.|\nPAU. No.",
        "Ines: Who is there?|\nPau: A friend.|\nInes: Go home.|\nPau: No.",
        "INES\nWho is there?|\n\nPAU\n(softly)\nA friend.|\n\nINES\nGo home.",
        "The mule went up the hillside,\nAnd down the snow came fast;|\nThe carrier dug until she cried,\n"
        "But found the road at last.",
    ],
)
def test_sentences_end_at_the_bars(sentences):
    document = Document.of(Story.from_text(sentences.replace("|", "")))
    assert document.originals == [" ".join(sentence.split()) for sentence in sentences.split("|")]


def test_text_without_stops_is_cut_into_pieces_and_none_is_lost():
    text = "the mule walks slowly over the high pass and " * 100
    pieces = Document.of(Story.from_text(text)).originals
    assert max(len(piece.split()) for piece in pieces) < 150
    assert " ".join(pieces) == text.strip()


def test_an_empty_story_has_one_sentence_and_nobody_in_it():
    document = Document.of(Story.from_text(""))
    assert (document.sentences, document.view("all").text, document.cast) == ([(0, 0)], "", [])
