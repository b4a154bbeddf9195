import io
import json
import zipfile

import pytest

from narrsim_core.datasets import remakes


def _zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def _processed(text):
    rows, start = ["\t".join(["header"] * 21)], 0
    for word in text.split():
        cells = ["0"] * 21
        cells[3:5], cells[9:12] = [str(start), str(start + len(word))], [word.lower(), "NN", "O"]
        rows.append("\t".join(cells))
        start += len(word) + 1
    return "\n".join(rows) + "\n"


@pytest.fixture(scope="session")
def zipped():
    """Call with {path: content} for a zip's bytes."""
    return _zipped


@pytest.fixture(scope="session")
def written():
    """Call with a folder and {path: content} to fill it."""
    return _written


@pytest.fixture
def remake_files():
    """Four made-up films in the remakes' layout."""
    texts = {"11": "Ann runs far", "12": '"Go," says Zoë', "21": "A wolf eats", "22": "A beast eats"}
    return {
        remakes.TSV: f"01\t11\tA_Film\t {texts['11']} \t12\tZo%C3%AB%27s\t{texts['12']}\n"
        f"2\t21\tC\t{texts['21']}\t22\tD\t{texts['22']}\n",
        remakes.QUERIES: "clusterid, movieid\n1,11\n2,22\n",
        remakes.PREDICTIONS: "testMovieClusterId, testMovieId, predictedMovieClusterId, predictedMovieId, "
        "correctness\n1,11,1,12,correct\n2,22,1,11,incorrect\n",
        f"{remakes.ANNOTATIONS}/._11.processed": b"\0\5",
        **{f"{remakes.ANNOTATIONS}/{film}.processed": _processed(text) for film, text in texts.items()},
    }


@pytest.fixture(scope="session")
def tell_me_again_zip():
    """Four made-up works in six languages, and one damaged file."""
    languages = ("de", "en", "es", "fr", "it", "sv")
    files = {"train_stories.csv": "Q100\nQ101\n", "summaries/10/109.json": "{"}
    for number in range(100, 104):
        files[f"summaries/10/{number}.json"] = json.dumps(
            {
                "wikidata_id": f"Q{number}",
                "title": f"Work {number}",
                "summaries": {language: f"{language} {number}" for language in languages},
                "en_translated_summaries": {"de": {"text": f"translated {number}", "sentences": []}},
            }
        )
    return _zipped(files)
