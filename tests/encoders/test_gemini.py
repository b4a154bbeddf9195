"""The real google-genai client against a loopback server."""

import logging
import traceback
from types import SimpleNamespace

import numpy as np
import pytest

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.encoders import gemini, get_encoder, remote
from narrsim_core.encoders.vectors import embed
from narrsim_core.errors import BackendError
from narrsim_core.index.space import Space
from narrsim_core.lens.services import destinations
from narrsim_core.progress import Cancelled, listening
from narrsim_core.settings import Settings
from tests.stand_ins import KEY, vector

pytestmark = pytest.mark.usefixtures("service")


def test_texts_go_in_calls_of_100_and_come_back_as_unit_rows(service):
    texts = [f"story {number}" for number in range(130)]
    rows = get_encoder("gemini").encode(texts)
    assert [len(call) for call in service.calls] == [100, 30]
    assert service.last[0].endswith("/models/gemini-embedding-001:batchEmbedContents")
    assert service.last[1:] == (KEY, 2048)
    assert rows[129] == pytest.approx(vector(texts[129]) / np.linalg.norm(vector(texts[129])), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "most"), [("a long tale " * 2000, 6001), ("物語" * 2500, 2000)], ids=["en", "ja"]
)
def test_a_long_text_is_sent_whole_in_parts(service, text, most):
    assert get_encoder("gemini").encode([text, ""]).shape == (2, 2048)
    *parts, _ = service.calls[0]
    assert "".join(parts).strip() == text.strip()
    assert max(map(len, parts)) <= most


def test_rate_limits_and_outages_are_retried(service):
    service.script = [429, 503]
    assert get_encoder("gemini").encode(["one"]).shape == (1, 2048)
    assert service.calls == [["one"]] * 3


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (429, "rate limit"),
        (403, "Check the key"),
        ("bad key", "Check the key, which is GEMINI_API_KEY"),
        ("region", "not offered in your region"),
        ("bad request", "refused the request"),
        ("daily", "daily quota"),
        (503, "Try again later"),
        ("hang", "did not answer"),
        ("short", "1 usable vectors for 2"),
        ("narrow", "0 usable vectors"),
        ("empty", "0 usable vectors"),
    ],
)
def test_a_failure_says_what_to_do_and_never_shows_the_key(service, monkeypatch, caplog, act, message):
    monkeypatch.setattr(gemini, "TIMEOUT_SECONDS", 0.2 if act == "hang" else 60)
    caplog.set_level(logging.WARNING)
    service.usually = act
    with pytest.raises(BackendError, match=message) as caught:
        get_encoder("gemini").encode(["one", "two"])
    assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert ("key" in str(caught.value)) == (act in (403, "bad key"))
    assert len(service.calls) == (3 if act in (429, 503) else 1)


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only when the encoder waits."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr("narrsim_core.encoders.pace.time", clock)
    return clock


@pytest.mark.parametrize(("count", "words"), [(100, 560), (250, 5)], ids=["tokens", "requests"])
def test_a_corpus_gets_through_the_free_tiers_limits(service, clock, count, words):
    taken, refused = [], []

    def free_tier(texts):
        minute = [text for when, text in taken if clock.now - when < 60] + texts
        if len(minute) > 100 or sum(map(len, minute)) / 4 > 30_000:
            refused.append(texts)
            return 429
        taken.extend((clock.now, text) for text in texts)
        return "ok"

    service.usually, texts = free_tier, [f"{number} " + "tale " * words for number in range(count)]
    assert get_encoder("gemini").encode(texts).shape == (count, 2048)
    assert [text for _, text in taken] == texts
    assert len(refused) == 1
    assert clock.now < 4 * 61


def test_a_tier_that_refuses_nothing_is_not_slowed(clock):
    get_encoder("gemini").encode([f"{number} " + "tale " * 560 for number in range(100)])
    assert clock.now == 0


@pytest.mark.parametrize("act", ["hang", 429], ids=["in a call", "in a wait"])
def test_cancel_stops_at_once(service, monkeypatch, act):
    monkeypatch.setattr(gemini, "FIRST_WAIT_SECONDS", 5)
    service.usually, after = act, []

    def cancel_soon_after_the_first_call(_):
        after.extend(service.calls)
        if len(after) > 2:
            raise Cancelled

    with listening(cancel_soon_after_the_first_call), pytest.raises(Cancelled):
        get_encoder("gemini").encode(["one"])
    assert service.calls == [["one"]]


def test_the_user_is_told_what_the_free_tier_does_with_text(monkeypatch, caplog):
    remote._warn.cache_clear()
    get_encoder("gemini").encode(["one"])
    get_encoder("gemini").encode(["two"])
    assert caplog.text.count("Google may train on the text and people may read it") == 1
    monkeypatch.delenv("GOOGLE_GEMINI_BASE_URL")
    [google] = destinations(Settings(encoder="gemini"))
    assert google.outside
    assert google.notice(1200).startswith("1,200 texts go to Google. On the free tier")
    assert destinations(Settings()) == []


def test_an_interrupted_batch_resumes_without_repeating_finished_calls(service, home):
    texts = [f"story {number:03}" for number in range(250)]
    service.script = ["ok", "empty"]
    with pytest.raises(BackendError):
        embed(get_encoder("gemini"), texts, keep=True)
    service.calls.clear()
    assert embed(get_encoder("gemini"), texts, keep=True).shape == (250, 2048)
    assert service.calls == [texts[100:200], texts[200:]]
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*.sqlite"))


def test_the_key_comes_from_the_environment_or_dotenv(service, monkeypatch, tmp_path):
    monkeypatch.delenv("GEMINI_API_KEY")
    encoder = get_encoder("gemini")
    assert not gemini.has_key()
    with pytest.raises(BackendError, match="GEMINI_API_KEY"):
        encoder.encode(["one"])
    assert not service.calls
    (tmp_path / ".env").write_text("GEMINI_API_KEY=from-the-file\n")
    assert gemini.has_key()
    encoder.encode(["one"])
    assert service.last[1] == "from-the-file"


def test_lens_sends_the_whole_story_under_the_mask_and_names_gemini(service):
    space, story = Space(demo_corpus(), Settings(encoder="gemini")), demo_corpus().story("hamlet-1")
    assert space.index("lens").method.vectors([story]).shape == (1, 2048)
    space.index("lens-text:all").method.vectors([story])
    [[plain], [masked]] = service.calls
    assert plain == story.text
    assert "Hamlet" not in masked
    assert "gemini-embedding-001" in space.index("lens").method.backends()["Text encoder"]
