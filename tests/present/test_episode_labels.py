from narrsim_core import Story
from narrsim_core.plot.labels import label
from narrsim_core.plot.model import shipped
from narrsim_core.text.document import Document


def labels(story):
    document = Document.of(story)
    return [label(document, range(n, n + 1), shipped().reader) for n in range(len(document.sentences))]


def test_a_label_is_the_telling_clause_and_says_where_it_is_cut():
    text = "While it rains, Ines stabs a spy, who dies. Pau hides the knife under the floor of the old mill."
    assert labels(Story.from_text(text, "")) == ["Ines stabs a spy", "Pau hides the knife under the floor…"]


def test_a_label_says_nothing_that_the_story_does_not(demo):
    for story in demo.corpus.stories[9:15]:
        for found, sentence in zip(labels(story), Document.of(story).originals, strict=True):
            assert found.removesuffix("…").lower() in sentence.lower()
