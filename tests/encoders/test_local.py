import numpy as np
import pytest

from narrsim_core.encoders import FLOAT32, check_hub_name, get_encoder, quantised
from narrsim_core.errors import InputError
from narrsim_core.settings import DEFAULT_ENCODER
from narrsim_core.text.document import Document

BOTH = pytest.mark.parametrize("name", [DEFAULT_ENCODER, DEFAULT_ENCODER + FLOAT32])


@BOTH
def test_a_vector_does_not_depend_on_its_batch(demo, name):
    texts, encoder = Document.of(demo.corpus.stories[0]).view().passages, get_encoder(name)
    np.testing.assert_allclose(encoder.encode(texts)[3], encoder.encode(texts[3:4])[0], atol=1e-6)


@BOTH
def test_the_end_of_a_long_text_counts(name):
    opening = "The ship sails on. " * 60
    calm, dire = get_encoder(name).encode([opening + end * 60 for end in ("Lovers wed. ", "Bombs fall. ")])
    assert calm @ dire < 0.9


def test_both_paths_agree_with_sentence_transformers(demo):
    from sentence_transformers import SentenceTransformer

    texts = Document.of(demo.corpus.stories[0]).view().passages
    theirs = SentenceTransformer(DEFAULT_ENCODER).encode(texts)
    np.testing.assert_allclose(get_encoder(DEFAULT_ENCODER + FLOAT32).encode(texts), theirs, atol=1e-5)
    assert np.vecdot(quantised.QuantisedMiniLM().encode(texts), theirs).min() > 0.97


def test_a_processor_without_the_instructions_gets_float32(monkeypatch):
    monkeypatch.setattr(quantised, "is_faster_here", lambda: False)
    monkeypatch.setattr("narrsim_core.encoders._loaded", {})
    assert get_encoder().backend == "sentence-transformers, float32"


@pytest.mark.parametrize(
    "name", ["/etc", "../model", "tests/encoders", "http://127.0.0.1/a", "C:\\model", ""]
)
def test_pages_take_no_path_or_host_as_an_encoder(name):
    with pytest.raises(InputError, match="Hugging Face Hub"):
        check_hub_name(name)
