from dataclasses import replace

import numpy as np
import pytest

import narrsim_core as api
from narrsim_core import Corpus, NarrsimError, Story

FOX = Story("1", "Fox", "A fox flatters a crow.", "flattery", meta={"Region": "Éire"})
HARE = Story("2", "Hare", "A hare naps and loses a race.")
TALES = Corpus("tales", (FOX, HARE))


def test_a_corpus_is_a_frame_that_loads_again():
    assert api.load(TALES.to_frame()).stories == TALES.stories


def test_an_empty_result_keeps_its_columns():
    assert list(api.read("Rain.").to_frame()) == list(api.read(FOX).to_frame())
    none, some = (api.search(FOX, TALES, method="tfidf", where=f"id={one}").to_frame() for one in "12")
    assert (len(none), len(some), list(none)) == (0, 1, list(some))


@pytest.mark.parametrize(("story_id", "fault"), [("1", "shares the id “1”"), ("", "“Hare” has no id")])
def test_no_story_is_lost_under_a_blank_or_repeated_id(home, tmp_path, story_id, fault):
    corpus = Corpus("tales", (FOX, replace(HARE, id=story_id)))
    for call in (
        lambda: api.data.copy(corpus, "mine"),
        lambda: api.data.export(corpus, tmp_path / "mine.csv"),
        lambda: api.variants(corpus, method="tfidf"),
    ):
        with pytest.raises(NarrsimError, match=fault):
            call()


def test_cells_of_a_frame_are_taken_or_refused_clearly(home):
    api.data.copy(TALES, "mine")
    api.data.delete("mine", np.int64(2))
    assert api.load("mine").stories == (FOX,)
    with pytest.raises(NarrsimError, match="Story B must be a text, a Path or a Story, not nan"):
        api.compare(FOX, np.nan)
