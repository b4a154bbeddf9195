import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import narrsim_core as api
from narrsim_core import Corpus, NarrsimError, Story
from narrsim_core.methods.supplied import from_file

VECTORS = {"007": [1, 0], "b c": [4, 3], "c": [3, 4], "d": [0, 1]}
TEXTS = ["A fox runs.", "A fox sleeps.", "A hen sleeps.", "An owl."]
TALES = Corpus(
    "tales",
    tuple(
        Story(name, name, text, family, meta={"Region": region})
        for name, text, family, region in zip(
            VECTORS, TEXTS, "xxyy", ["Fife", "Éire", "eire", "fife"], strict=True
        )
    ),
)
UNIT = np.array(list(VECTORS.values())) / [[1], [5], [5], [1]]
MATRIX = pd.DataFrame(UNIT @ UNIT.T, list(VECTORS), list(VECTORS))


def cosine(a, b):
    return UNIT[TEXTS.index(a)] @ UNIT[TEXTS.index(b)]


class Plain(api.Method):
    """As a notebook has it: no name, an `__init__` of its own, and lists."""

    def __init__(self, table=lambda a, b: [[cosine(*x, *y) for y in b] for x in a]):
        self.table = table

    def features(self, stories):
        return [{story.text} for story in stories]

    def score(self, a, b):
        return self.table(a, b)


@pytest.mark.parametrize(
    "given",
    [
        cosine,
        VECTORS,
        pd.DataFrame(VECTORS).T.iloc[::-1],
        api.Vectors(VECTORS, "mine"),
        MATRIX,
        MATRIX.iloc[::-1].where(MATRIX < 0.999),
        MATRIX.to_dict(),
        pd.DataFrame(UNIT).assign(id=list(VECTORS)),
        Plain(),
    ],
    ids=["function", "mapping", "frame", "named", "matrix", "blank diagonal", "nested", "id column", "class"],
)
def test_each_kind_of_method_gives_the_ranks_worked_out_by_hand(given):
    for methods in (given, [given], {"mine": given}):
        assert api.study(TALES, methods=methods, split="all").ranks().iloc[:, 0].tolist() == [1, 2, 2, 1]
    hits = api.search(TEXTS[0], TALES, method=given).to_frame()
    assert hits["id"].tolist() == list(VECTORS)
    assert hits["score"][1:].tolist() == pytest.approx([0.8, 0.6, 0])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"7": [1, 0], "b c": [4, 3], "c": [3, 4], "d": [0, 1]},
            "ids “007”. It has ids that the corpus lacks: “7”",
        ),
        (VECTORS | {"c": [1, np.nan]}, "infinite number for “c”"),
        (VECTORS | {"c": [1]}, "infinite number for “c”"),
        (MATRIX.drop(columns="d"), "as a row and as a column, unlike “d”"),
        (pd.DataFrame(UNIT, ["c", "c", "d", "e"]), "repeats the ids “c”"),
        (UNIT, "keyed by id"),
        (lambda a, b: "alike", "not a number"),
        (Plain(lambda a, b: np.full((len(a), len(b)), np.nan)), "“Plain” gives a missing"),
        (Plain(lambda a, b: np.zeros(len(a))), "a row for each story"),
        (Plain(lambda a, b: np.zeros((len(a), 1))), "a row for each story"),
    ],
)
def test_a_faulty_method_is_refused_by_its_ids(given, message):
    with pytest.raises(NarrsimError, match=message):
        api.study(TALES, methods=[given], split="all")


def test_two_functions_are_never_taken_for_each_other():
    first, second = (lambda a, b, sign=sign: sign * cosine(a, b) for sign in (1, -1))
    with pytest.raises(NarrsimError, match="Two methods are called “lambda”"):
        api.study(TALES, methods=[first, second], split="all")
    found = api.study(TALES, methods={"near": first, "far": second}, split="all")
    assert found.to_frame()["correct"].to_dict() == {"near": 2, "far": 0}
    assert len(found.comparisons) == 1


def test_a_study_is_sliced_and_filtered_whatever_the_case_and_accents():
    found = api.study(TALES, methods=VECTORS, split="all", by="region")
    assert [(part.value, part.correct, part.queries, part.p_at_1_ci) for part in found.slices] == [
        ("Fife", 2, 2, (1, 1)),
        ("Éire", 0, 2, (0, 0)),
    ]
    assert [hit.id for hit in api.search(TEXTS[0], TALES, method=VECTORS, where="region=EIRE").hits] == [
        "b c",
        "c",
    ]


def test_the_table_of_all_pairs_comes_back_as_a_method(narrsim, tmp_path):
    for name in ("pairs.csv", "pairs.parquet", "pairs.npz"):
        assert narrsim("scores", "demo", "--method", "lemma:all", "--output", tmp_path / name)[0] == 0
        code, out, err = narrsim("study", "--methods", "lemma:all", "--scores", tmp_path / name, "--json")
        assert code == 0, err
        assert (results := json.loads(out)["results"])["pairs"] == results["lemma:all"]


def test_ranx_reads_the_trec_files_to_the_same_figures(demo, python, tmp_path):
    from narrsim_core.present.exports.trec import trec_files

    stories = tuple(replace(story, id=f"tale {story.id}") for story in demo.corpus.stories)
    found = api.study(Corpus("spaced", stories), methods="three-act:all,hybrid:all")
    for name, data in trec_files(found).items():
        (tmp_path / name).write_bytes(data)
    script = """
import json, sys
from ranx import Qrels, Run, evaluate
qrels = Qrels.from_file(sys.argv[1], kind="trec")
metrics = ["precision@1", "mrr", "hit_rate@5"]
runs = [Run.from_file(run, kind="trec") for run in sys.argv[2:]]
print(json.dumps([[*evaluate(qrels, run, metrics).values()] for run in runs]))"""
    files = [tmp_path / name for name in ("qrels.txt", "three-act_all.run", "hybrid_all.run")]
    theirs = json.loads(python(script, *files, NUMBA_DISABLE_JIT="1", IR_DATASETS_HOME=str(tmp_path)))
    ours = found.to_frame()[["p_at_1", "mrr", "hit_at_5"]].to_numpy()
    assert ours.min() < 1
    assert ours == pytest.approx(np.array(theirs))


@pytest.mark.parametrize(
    "table",
    [
        "story,x,y,z\n007,1,0.5,-1.5\n\nb c,2.5,3.5,0.5\n",
        "My vectors\nx;ID;y;z\n1;007;0,5;−1,5\n2,5;b c;3,5;0,5\n",
        ",id,x,y,z,\n,007,1,0.5,-1.5,\n,b c,2.5,3.5,0.5,\n",
        "id;x;y;z\n007;1,0;0,5;-1,5\nb c;2,5;3,5;0,5\n",
    ],
)
def test_a_file_of_vectors_is_read_as_people_save_it(table):
    vectors = from_file(api.Vectors, "mine.csv", table.encode("utf-16"))
    assert (vectors.name, list(vectors.places)) == ("mine", ["007", "b c"])
    assert vectors.rows.tolist() == [[1, 0.5, -1.5], [2.5, 3.5, 0.5]]


@pytest.mark.parametrize("ids", [[1, 2, 3, 4], [0, 1, 2, 3], list(VECTORS)])
@pytest.mark.parametrize(
    "how", [{}, {"index_label": "id"}, {"index_label": "tale"}, {"sep": "\t"}, {"sep": ";", "decimal": ","}]
)
def test_what_pandas_writes_is_read_with_any_ids(ids, how):
    for kind, frame in (
        (api.Vectors, pd.DataFrame(UNIT, ids)),
        (api.Scores, pd.DataFrame(MATRIX.values, ids, ids)),
    ):
        for header in {True, kind is api.Scores}:
            found = from_file(kind, "mine.csv", frame.to_csv(header=header, **how).encode())
            assert (list(found.places), found.rows.tolist()) == (list(map(str, ids)), frame.values.tolist())
