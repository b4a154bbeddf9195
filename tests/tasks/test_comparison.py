import html
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from narrsim_core.datasets.demo import demo_borrowers, demo_kinds
from narrsim_core.datasets.examples import PAIRS, examples
from narrsim_core.errors import BackendError
from narrsim_core.index.space import Space
from narrsim_core.present.exports.report import comparison_report
from narrsim_core.present.figures.answer import side_by_side
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.compare.run import answer, compare_stories
from narrsim_core.text.document import Document

ONE_PLOT = ("same-names", "new-names", "reordered")


def compare(a, b):
    return answer(examples()[a], examples()[b])


def test_each_demo_pair_gets_the_reading_that_it_was_written_for():
    pairs = {(f"{name[:-2]}-1", name): kind for name, kind in demo_kinds().items() if kind != "original"}
    pairs |= dict.fromkeys(demo_borrowers().items(), "names-only")
    pairs["hamlet-1", "treasure-island-1"] = "unrelated"
    assert {pair: compare(*pair).reading.kind for pair in pairs} == pairs


def test_each_example_shows_what_its_label_says():
    moved, decoy = (
        compare(*PAIRS[label])
        for label in ("Same plot, moved to another world", "Same setting, another plot")
    )
    assert moved.reading.headline == "The same plot, in a new setting, with new names."
    assert decoy.reading.headline == "The same setting, but a different plot."
    assert (decoy.episodes, decoy.roles) == ([], [])


def test_a_shuffled_story_is_reordered_but_a_loose_remake_is_not(remakes):
    def kind(a, b):
        return answer(a, b).reading.kind

    films = {story.title: story for story in remakes.corpus.stories}
    story = films["Seven Samurai"]
    shuffled = np.random.default_rng(0).permutation(Document.of(story).originals)
    assert kind(story, Story.from_text(" ".join(shuffled))) == "reordered"
    assert kind(films["Ju-on: The Grudge"], films["The Grudge"]) == "reordered"
    assert kind(films["Three Men and a Cradle"], films["Three Men and a Baby"]) == "new-names"


def test_the_verdict_fits_no_corpus_and_is_the_same_in_any(demo):
    a, b = (Story.from_text(examples()[f"hamlet-{n}"].text + " Night falls.") for n in (1, 2))
    unlabelled = Space(
        Corpus("some", tuple(replace(story, family=None) for story in demo.corpus.stories[5:40]))
    )
    found = compare_stories(unlabelled, a, b)
    assert found.reading.kind == "new-names"
    assert not unlabelled.texts._made
    assert found.answer.to_dict() == compare_stories(demo, a, b, "tfidf").answer.to_dict()


def test_the_evidence_for_a_retelling():
    found = compare("hamlet-1", "hamlet-2").to_dict()
    sentences = (Document.of(examples()[name]).originals for name in ("hamlet-1", "hamlet-2"))
    told = [(episode["kind"], episode["a"], episode["b"]) for episode in found["episodes"]]
    assert told == [("kept", a, b) for a, b in zip(*sentences, strict=True)]
    assert found["order_p"] == 1 / 1000
    roles = {role["a"]: role["b"] for role in found["roles"]}
    assert roles.items() >= {"Hamlet": "Daniel Varga", "Claudius": "Conrad", "Gertrude": "Miriam"}.items()
    assert found["names"] == {"score": 0, "shared": []}


def test_the_picture_has_both_texts_whole_and_in_their_own_order():
    found = compare("hamlet-1", "hamlet-3")
    assert found.order.p > 0.05
    boxes = re.findall(r'grid-area:(\d+)/([13])" tabindex.*?dir="auto">(.*?)<', side_by_side(found))
    assert len({box[:2] for box in boxes}) == len(boxes)
    for column, story in (("1", found.a), ("3", found.b)):
        shown = sorted((int(row), text) for row, side, text in boxes if side == column)
        assert html.unescape(" ".join(text for _, text in shown)) == story.text


def test_a_25000_word_screenplay_is_compared_to_its_last_line(demo):
    lines = [line for story in demo.corpus.stories[3:] for line in Document.of(story).originals]
    speeches = [f"{('MARLOWE', 'ROSE')[n % 2]}\n{line}" for n, line in enumerate(2 * lines)]
    ending = "The lighthouse keeper feeds the last herring to a wounded albatross."
    a, b = (Story.from_text("\n\n".join([*speeches[::step], ending])) for step in (1, -1))
    found = answer(a, b)
    assert a.words > 25_000
    assert found.reading.kind == "reordered"
    assert comparison_report(found).count(b"wounded albatross") == 2


def test_long_texts_share_a_plot_only_if_their_passages_line_up(remakes):
    families = {}
    for story in remakes.corpus.stories:
        if story.words > 400:
            families.setdefault(story.family, []).append(story.text)
    pairs = [texts[:2] for texts in families.values() if len(texts) > 1]

    def kind(mine, theirs):
        a, b = (" ".join(pair[side] for pair in some) for side, some in enumerate((mine, theirs)))
        return answer(Story.from_text(a), Story.from_text(b)).reading.kind

    assert kind(pairs[:6], pairs[6:12]) not in ONE_PLOT
    assert kind(pairs[:6], pairs[:6]) in ("same-names", "new-names")


FRENCH = [
    "Un vieux pêcheur part seul en mer. Il accroche un poisson immense. La lutte dure des jours et des "
    "nuits. Il tue enfin la bête. Les requins dévorent sa prise. Il rentre au port avec une arête.",
    "Une jeune femme épouse un médecin de campagne. Elle rêve de bals et de passions. Elle prend des amants. "
    "Les dettes la ruinent. Elle avale du poison. Son mari meurt de chagrin dans le jardin.",
]
SCENES = [
    "You sold the farm.|The bank wanted it.|Get out of my house.|Please listen.|What about the horses?|"
    "They go on Monday.|I'll buy them back.|With what money?",
    "The core is overheating.|Shut the valves.|They won't close.|How long do we have?|Ten minutes.|"
    "Call the captain.|He isn't answering.|Then we go in.",
]
SCRIPTS = [
    "INT. ROOM - NIGHT\n\n" + "\n\n".join(f"{cast[n % 2]}\n{line}" for n, line in enumerate(scene.split("|")))
    for cast, scene in zip([("MARA", "JON"), ("VIK", "LENA")], SCENES, strict=True)
]


def test_another_language_gets_no_verdict_and_a_warning_on_its_percentiles(demo):
    found = compare_stories(demo, *map(Story.from_text, FRENCH), "tfidf")
    assert (found.plot.verdict, found.reading.kind) == ("unknown", "undecided")
    assert "is not in English" in str(found.reading)
    assert "few texts in this language" in " ".join(found.warnings)


def test_a_shared_form_is_not_a_shared_plot():
    a, b, again = map(Story.from_text, [*SCRIPTS, SCRIPTS[0][:-1] + "!"])
    assert answer(a, b).reading.kind == "unrelated"
    assert answer(a, again).reading.kind == "same-names"


def test_retellings_are_recognised_in_a_small_corpus_without_labels(demo):
    stories = tuple(replace(story, family=None) for story in demo.corpus.stories[:30])
    space = Space(Corpus("unlabelled", stories))
    shared = np.isin([compare_stories(space, a, b).reading.kind for a, b in pairwise(stories)], ONE_PLOT)
    related = np.array([a.family == b.family for a, b in pairwise(demo.corpus.stories[:30])])
    assert shared[related].mean() > 0.8
    assert not shared[~related].any()


def test_identical_texts_are_called_so(demo):
    a, b = (Story.from_text("A fox flatters a crow.") for _ in range(2))
    assert compare_stories(demo, a, b, "tfidf").reading.headline == "The two texts are identical."


@pytest.mark.parametrize(("missing_part", "verdict"), [("profiles", "unknown"), ("read_all", "same")])
def test_what_needs_no_missing_model_goes_on_and_says_what_is_lost(demo, monkeypatch, missing_part, verdict):
    def fail(documents):
        raise BackendError("It cannot be fetched.")

    monkeypatch.setattr(f"narrsim_core.tasks.compare.run.{missing_part}", fail)
    found = compare_stories(demo, examples()["macbeth-1"], examples()["macbeth-3"], "tfidf").to_dict()
    assert (found["plot"]["verdict"], found["episodes"], found["roles"]) == (verdict, [], [])
    assert "Macbeth" in found["names"]["shared"]
    assert found["warnings"][0].startswith("It cannot be fetched. Until then there")
    assert found["scores"]["tfidf"]["percentile"] > 0.99


def test_a_verdict_loads_no_torch(python, tmp_path):
    for name in ("hamlet-1", "hamlet-2"):
        (tmp_path / f"{name}.txt").write_text(examples()[name].text)
    script = """import sys
from narrsim_core.cli import app
app(["compare", *sys.argv[1:]], standalone_mode=False)
assert "torch" not in sys.modules"""
    assert "Hamlet = Daniel Varga" in python(script, *sorted(tmp_path.glob("*.txt")))
