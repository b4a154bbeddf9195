import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from narrsim_core.encoders import lexicon
from narrsim_core.index.space import Space
from narrsim_core.settings import Settings
from narrsim_core.stories import Corpus, Story
from narrsim_core.text.document import Document


def score(space, method, a, b):
    scorer = space.index(method).method
    both = scorer.features([Story.from_text(a), Story.from_text(b)])
    return scorer.score(both[np.array([0])], both[np.array([1])]).item()


def vectoriser():
    return TfidfVectorizer(ngram_range=(1, 2), stop_words="english", min_df=2, max_df=0.95, sublinear_tf=True)


def assert_same_off_diagonal(ours, theirs):
    others = ~np.eye(len(ours), dtype=bool)
    np.testing.assert_allclose(ours[others], theirs[others], atol=1e-9)


def test_tfidf_equals_scikit_learn(demo):
    rows = vectoriser().fit_transform(story.text for story in demo.corpus.stories)
    assert_same_off_diagonal(demo.index("tfidf").sample_scores, (rows @ rows.T).toarray())


@pytest.mark.parametrize("acts", [2, 3, 8])
def test_act_methods_equal_scikit_learn(demo, acts):
    lemmas = [Document.of(story, tagged=True).lemmas("characters") for story in demo.corpus.stories]
    fitted = vectoriser().fit(map(" ".join, lemmas))
    blocks = [
        fitted.transform(" ".join(np.array_split(sentences, acts)[act]) for sentences in lemmas)
        for act in range(acts)
    ]
    grid = np.array([[(a @ b.T).toarray() for b in blocks] for a in blocks])
    in_place, anywhere = np.trace(grid) / acts, grid.mean(axis=(0, 1))
    ours = {
        method: Space(demo.corpus, Settings(acts)).index(f"{method}:characters").sample_scores
        for method in ("three-act", "orderless", "hybrid", "tfidf")
    }
    assert_same_off_diagonal(ours["three-act"], in_place)
    assert_same_off_diagonal(ours["orderless"], anywhere)
    assert_same_off_diagonal(ours["hybrid"], ours["tfidf"] + in_place - anywhere)


def test_acts_by_hand():
    space = Space(Corpus("tiny", (Story("1", "One", "A ship sinks."), Story("2", "Two", "A king dies."))))
    told, turned = "The fox. The hen. The egg.", "The egg. The hen. The fox."
    assert score(space, "three-act", told, told) == pytest.approx(1)
    assert score(space, "three-act", told, turned) == pytest.approx(1 / 3)
    assert score(space, "orderless", told, turned) == pytest.approx(3 / 9)
    assert score(space, "three-act", "The fox.", "The fox.") == pytest.approx(1 / 3)


@pytest.mark.parametrize("method", ["tfidf", "lemma", "three-act"])
def test_a_shared_name_that_the_corpus_lacks_counts_until_it_is_masked(demo, method):
    a, b = "Zorblax sails a ship.", "Zorblax bakes bread."
    assert score(demo, method, a, b) > 0.1
    assert score(demo, method, a, b.replace("Zorblax", "Quuxly")) == 0
    assert score(demo, f"{method}:all", a, b) == 0


def test_lexical_work_imports_no_neural_library(python):
    script = """
import sys, narrsim_core as narrsim
assert "numpy" not in sys.modules
narrsim.study(); narrsim.search("A king dies.", method="hybrid")
narrsim.compare("A king dies.", "A queen dies.", methods="tfidf,three-act:all")
print(*{"torch", "onnxruntime", "transformers", "streamlit"} & set(sys.modules))"""
    assert python(script).strip() == ""


@pytest.mark.parametrize("acts", [1, 3])
def test_a_corpus_counted_in_blocks_gets_the_same_cosines(demo, monkeypatch, acts):
    stories = [Document.of(story).lemmas() for story in demo.corpus.stories[:25]]

    def cosines():
        fitted = lexicon.Lexicon(lexicon.numbered(stories, {}))
        return fitted.bags(stories[:4], acts).cosines(fitted.own(acts))

    whole = cosines()
    monkeypatch.setattr(lexicon, "_BLOCK", 7)
    assert cosines() == pytest.approx(whole, abs=1e-6)
