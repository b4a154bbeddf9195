"""Cross-language triples from a small, model-written zip in the layout of Tell Me Again!"""

import json
import zipfile

import pytest

from narrsim_core.datasets.catalog import load_triples
from narrsim_core.tasks.triples import judge_triples

WORKS = {
    "1101": {
        "de": "Ein Fischer fängt einen Wal und ist nicht glücklich. Er lässt das Tier frei.",
        "en": "A fisherman catches a whale and is not happy with it. He sets the animal free.",
        "es": "Un pescador captura una ballena y no es feliz con su presa. Libera al animal.",
        "fr": "Un pêcheur attrape une baleine et il est malheureux. Il libère la bête dans la mer.",
        "it": "Un pescatore cattura una balena e non è felice della sua preda. Libera il cetaceo.",
    },
    "2202": {
        "de": "Eine Diebin raubt die Bank aus und flieht mit dem Geld. Die Polizei verhaftet sie.",
        "en": "A thief robs the bank and flees with the money. The police arrest her.",
        "es": "Una ladrona roba el banco y huye con el dinero. La policía la detiene.",
        "fr": "Une voleuse braque la banque et fuit avec les billets. La police la capture.",
        "it": "Una ladra rapina la banca e fugge con il denaro. La polizia la arresta.",
    },
}


def write_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("test_stories.csv", "".join(f"Q{number}\n" for number in WORKS))
        for number, summaries in WORKS.items():
            work = {"wikidata_id": f"Q{number}", "title": number, "summaries": summaries}
            archive.writestr(f"summaries/{number[:2]}/{number}.json", json.dumps(work))
    return path


@pytest.fixture
def across(tmp_path):
    return load_triples(write_zip(tmp_path / "tell_me_again_v1.zip"))


def test_triples_across_five_languages_are_scored_with_cautions(space, across):
    report = judge_triples(space, across, "lens")
    assert report.results["lens"].triples == 2 * 5 * 4
    cautions = " ".join(report.warnings)
    assert all(language in cautions for language in ("Spanish", "French", "Italian"))
    assert "German, which capitalises every noun" in cautions
    assert "--node-encoder" in cautions


def test_the_text_channel_alone_needs_no_caution_about_the_graph(space, across):
    assert "--node-encoder" not in " ".join(judge_triples(space, across, "lens-text").warnings)
