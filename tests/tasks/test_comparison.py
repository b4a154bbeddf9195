import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.quality import false_alarms, false_alarms_on_the_demo
from narrsim_core.datasets.demo import demo_borrowers, demo_kinds
from narrsim_core.errors import InputError
from narrsim_core.index.space import Space
from narrsim_core.methods import known_methods
from narrsim_core.present.exports.report import comparison_report
from narrsim_core.settings import Settings
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.compare import reference
from narrsim_core.tasks.compare.casting import casting_accuracy
from narrsim_core.tasks.compare.run import compare_stories
from narrsim_core.tasks.search import search_corpus, search_finding
from narrsim_core.tasks.study.design import Design, split_queries
from narrsim_core.text.document import Document
from narrsim_core.text.masks import masks_for

EVERY_METHOD = [
    name for method, kind in known_methods().items() if kind.general for name in (method, f"{method}:all")
]
PROSE = st.lists(
    st.sampled_from(["Tom", "ROSE", "Mr.", "the", "runs", "'s", ".", "\n", "É", "狐", "[["])
).map(" ".join)


def compare(space, a, b):
    return compare_stories(space, space.corpus.story(a), space.corpus.story(b))


def test_each_demo_pair_gets_the_reading_that_it_was_written_for(demo):
    pairs = {(f"{name[:-2]}-1", name): kind for name, kind in demo_kinds().items() if kind != "original"}
    pairs |= dict.fromkeys(demo_borrowers().items(), "names-only")
    pairs["hamlet-1", "treasure-island-1"] = "unrelated"
    assert {pair: compare(demo, *pair).reading.kind for pair in pairs} == pairs


def test_a_shuffled_story_is_reordered_but_a_loose_remake_is_not(remakes):
    def kind(a, b):
        return compare_stories(remakes, a, b, "fusion:all").reading.kind

    films = {story.title: story for story in remakes.corpus.stories}
    story = films["Seven Samurai"]
    shuffled = np.random.default_rng(0).permutation(Document.of(story).originals)
    assert kind(story, Story.from_text(" ".join(shuffled))) == "reordered"
    assert kind(films["Ju-on: The Grudge"], films["The Grudge"]) == "reordered"
    assert kind(films["Three Men and a Cradle"], films["Three Men and a Baby"]) == "new-names"


def test_a_pair_is_still_related_when_the_corpus_holds_many_more_of_its_family(demo):
    told = [Document.of(story).originals for story in demo.corpus.stories if story.family == "hamlet"]
    variants = [Story(f"v{n}", "", " ".join(np.delete(told[n % 3], n // 3)), "hamlet") for n in range(15)]
    crowded = Space(Corpus("crowded", (*demo.corpus.stories, *variants)))
    assert compare(crowded, "hamlet-1", "hamlet-2").reading.kind == "new-names"
    edited = (Story.from_text(demo.corpus.story(f"hamlet-{n}").text + " Night falls.") for n in (1, 2))
    assert compare_stories(crowded, *edited).reading.headline == "The same plot, with new names."


def test_the_evidence_for_a_retelling(demo):
    found = compare(demo, "hamlet-1", "hamlet-2")
    for name, shares in found.meaning.shares.items():
        assert sum(shares.values()) == pytest.approx(found.scores[name].score, abs=1e-9)
    assert sum(term.weight for term in found.wording.terms) == pytest.approx(found.scores["lemma"].score)
    assert {(n, n) for n in range(11)} <= {(match.a, match.b) for match in found.meaning.matches}
    assert found.meaning.order.p == 1 / 1000
    roles = {pair.a.name: pair.b.name for pair in found.meaning.casting.pairings}
    assert (
        roles.items() >= {"Prince Hamlet": "Daniel Varga", "Claudius": "Conrad", "Gertrude": "Miriam"}.items()
    )


def test_unrelated_stories_have_little_evidence_and_a_reordering_fails_the_order_test(demo):
    meaning = compare(demo, "hamlet-1", "treasure-island-1").meaning
    assert len(meaning.matches) <= 3
    assert len(meaning.casting.pairings) <= 1
    assert compare(demo, "hamlet-1", "hamlet-3").meaning.order.p > 0.05


@settings(max_examples=60)
@given(st.text(max_size=200) | PROSE, st.text(max_size=200) | PROSE)
def test_any_text_gets_finite_scores_or_a_clear_error(demo, a, b):
    try:
        found = compare_stories(demo, Story.from_text(a), Story.from_text(b), EVERY_METHOD)
    except InputError as error:
        assert "is empty" in str(error) or "has no words" in str(error)
        return
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["scores"].keys() == set(EVERY_METHOD)
    assert "is short" in " ".join(found.warnings)


def test_a_corpus_too_small_for_percentiles_says_that_the_demo_stands_in(demo):
    a, b = demo.corpus.stories[:2]
    found = compare_stories(Space(Corpus("mine", (a, b))), a, b, "tfidf")
    assert "“demo”" in found.background
    assert "The demo corpus is the background instead" in found.warnings[0]


def test_a_25000_word_screenplay_is_compared_to_its_last_line(demo):
    lines = [line for story in demo.corpus.stories[3:] for line in Document.of(story).originals]
    speeches = [f"{('MARLOWE', 'ROSE')[n % 2]}\n{line}" for n, line in enumerate(2 * lines)]
    ending = "The lighthouse keeper feeds the last herring to a wounded albatross."
    a, b = (Story.from_text("\n\n".join([*speeches[::step], ending])) for step in (1, -1))
    found = compare_stories(demo, a, b)
    assert a.words > 25_000
    last = found.meaning.matches[-1]
    assert Document.of(a).originals[last.a] == Document.of(b).originals[last.b] == ending
    assert found.reading.kind == "reordered"
    assert comparison_report(demo, found).count(b"wounded albatross") >= 2


def test_pasted_text_leaves_nothing_on_disk(demo, home):
    def stored():
        return {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}

    space, methods = Space(Corpus("some", demo.corpus.stories[:30])), ["fusion", "hybrid:all", "lens"]
    for text in ("A cobbler meets an elf. They dance.", "A diver finds a bell. It rings."):
        before, story = stored(), Story.from_text(text)
        comparison_report(space, compare_stories(space, story, space.corpus.stories[0], methods))
        search_corpus(space, story)
    assert before
    assert stored() == before


@pytest.mark.parametrize("method", ["fusion:all", "lemma:all"])
def test_search_finds_the_relatives_with_compares_scores(demo, method):
    story = demo.corpus.story("hamlet-1")
    found = search_corpus(demo, story, method, 2)
    assert {hit.id for hit in found.hits} == {"hamlet-2", "hamlet-3"}
    hit = found.hits[0]
    assert hit.passage in demo.corpus.story(hit.id).text
    assert hit.query_passage in story.text
    pair = compare_stories(demo, story, demo.corpus.story(hit.id), method).scores[method]
    handicap = demo.index(method).handicap[demo.corpus.positions[hit.id]]
    assert (hit.score + handicap, hit.percentile) == pytest.approx((pair.score, pair.percentile), abs=1e-4)
    assert "a clear match" in search_finding(found)


def test_a_search_for_a_story_with_no_relative_says_that_its_hit_may_be_chance(demo):
    space = Space(
        Corpus("rest", tuple(story for story in demo.corpus.stories if story.family != "moby-dick"))
    )
    found = search_corpus(space, Story.from_text(demo.corpus.story("moby-dick-1").text))
    assert "by chance" in search_finding(found)


def test_one_in_a_hundred_held_out_pairs_passes_the_99th_percentile(remakes):
    shares = false_alarms(remakes.corpus, ["fusion", "fusion:all", "tfidf", "lemma:all"], fold=0)
    assert shares == pytest.approx(np.full((2, 4), 0.01), abs=0.007)


def test_real_plots_get_a_fair_scale_on_the_demo_too(remakes):
    assert false_alarms_on_the_demo(remakes.corpus, ["fusion:all", "tfidf"]).max() < 0.03


def test_the_shipped_reference_is_what_the_methods_give_today(remakes):
    kinds = [kind for kind in known_methods().values() if kind.general]
    names = {reference.column(kind(mask)) for kind in kinds for mask in masks_for(annotated=False)}
    measured = reference.measure(remakes.corpus, names)
    assert measured.keys() == reference.shipped().keys()
    for name, values in measured.items():
        fresh, shipped = values.astype(float), reference.shipped()[name].astype(float)
        assert np.abs(fresh - shipped).mean() < 0.05 * shipped.std(), f"{name}: write reference.npz again"


def test_a_method_that_the_reference_lacks_names_its_own_background(demo):
    a, b = (Story.from_text(story.text + " Night falls.") for story in demo.corpus.stories[:2])
    found = compare_stories(Space(demo.corpus, Settings(acts=4)), a, b, "tfidf,three-act")
    assert "real film plots" in found.background
    assert found.warnings[0].startswith("The percentiles of three-act are among the 2,0")
    assert found.warnings[0].endswith("in the corpus “demo”.")


def test_long_texts_share_a_plot_only_if_their_passages_line_up(remakes, demo):
    families = {}
    for story in remakes.corpus.stories:
        if story.words > 400:
            families.setdefault(story.family, []).append(story.text)
    pairs = [texts[:2] for texts in families.values() if len(texts) > 1]

    def kind(mine, theirs):
        a, b = (" ".join(pair[side] for pair in some) for side, some in enumerate((mine, theirs)))
        return compare_stories(demo, Story.from_text(a), Story.from_text(b), "fusion").reading.kind

    assert kind(pairs[:6], pairs[6:12]) == "undecided"
    assert kind(pairs[:6], pairs[:6]) in ("same-names", "new-names")


def test_a_repeated_sentence_matches_though_the_corpus_repeats_one_too(demo):
    padded = [Story(story.id, "", story.text + " They wed." * 5) for story in demo.corpus.stories[:30]]
    a, b = (
        Story.from_text(demo.corpus.story(f"{name}-1").text + " They wed.") for name in ("hamlet", "othello")
    )
    last = compare_stories(Space(Corpus("stock", tuple(padded))), a, b, "fusion").meaning.matches[-1]
    assert Document.of(a).originals[last.a] == Document.of(b).originals[last.b] == "They wed."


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


@pytest.mark.parametrize("texts", [FRENCH, SCRIPTS], ids=["French", "scripts"])
def test_a_shared_language_or_form_is_not_a_shared_plot(demo, texts):
    a, b, again = map(Story.from_text, [*texts, texts[0][:-1] + "!"])
    assert compare_stories(demo, a, b).reading.kind == "undecided"
    assert compare_stories(demo, a, again).reading.headline.startswith("Probably the same plot")


@pytest.mark.xfail(
    strict=True, reason="The reading rests on the corpus's pairs, and these are many retellings"
)
def test_retellings_are_recognised_in_a_small_corpus_without_labels(demo):
    stories = tuple(replace(story, family=None) for story in demo.corpus.stories[:30])
    space = Space(Corpus("unlabelled", stories))
    kinds = [compare_stories(space, a, b, "fusion:all").reading.kind for a, b in pairwise(stories)]
    shared = np.isin(kinds, ["same-names", "new-names", "reordered"])
    related = np.array([a.family == b.family for a, b in pairwise(demo.corpus.stories[:30])])
    assert shared[related].mean() > 0.8
    assert not shared[~related].any()


def test_identical_texts_are_called_so(demo):
    a, b = (Story.from_text("A fox flatters a crow.") for _ in range(2))
    assert compare_stories(demo, a, b, "tfidf").reading.headline == "The two texts are identical."


def test_a_query_that_has_a_corpus_storys_id_by_chance_still_finds_it(demo):
    twin = demo.corpus.story("hamlet-1")
    query = replace(twin, text=twin.text + " Night falls.")
    assert search_corpus(demo, query, "tfidf").hits[0].id == "hamlet-1"


def test_a_search_says_when_its_scale_is_unfair(demo):
    found = search_corpus(Space(demo.corpus, Settings(4)), Story.from_text(FRENCH[0]), "three-act")
    assert "outscore by chance" in found.warnings[-1]


def test_roles_beat_pairing_by_mention_count(remakes):
    found = casting_accuracy(remakes, split_queries(remakes.corpus, Design()).test)
    assert found.characters > 200
    assert found.gain_ci[0] > 0
