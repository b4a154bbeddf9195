"""Tags, lemmas and dependencies from spaCy, in batches and through the disk cache."""

import json
import threading
import zlib
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby

from narrsim_core.progress import report
from narrsim_core.store.cache import Cache, code_version, key
from narrsim_core.text import model
from narrsim_core.text.tokens import Token, spelling

Row = tuple[str, str, str, int]  # A token's tag, label, lemma, and the distance to its head.

_PIECE, _BATCH = 1000, 6000  # Tokens. The parser's memory grows with a batch, and cancelling waits for one.
_LABEL = "Reading"
_lock = threading.Lock()


def parse(stories: Iterable[tuple[list[Token], bool]], characters: int) -> Iterator[list[Token]]:
    """Fill in each story's tokens, given with whether its parse may be kept on disk.

    Only a batch of stories is held at once. `characters` is the length of them all, for progress.
    """
    batch, size, done = [], 0, 0
    for story in stories:
        batch.append(story)
        size += len(story[0])
        if size >= _BATCH:
            yield from _parse(batch, done, characters)
            batch, size, done = [], 0, done + sum(tokens[-1].end for tokens, _ in batch if tokens)
    yield from _parse(batch, done, characters)


def _parse(stories: list[tuple[list[Token], bool]], done: int, total: int) -> list[list[Token]]:
    wanted = [(_key(tokens), tokens, keep) for tokens, keep in stories if tokens]
    cache = Cache("parses")
    stored = cache.get_many([name for name, _, _ in wanted]) if wanted else {}
    rows = {name: json.loads(zlib.decompress(value)) for name, value in stored.items()}
    missing = {name: tokens for name, tokens, _ in wanted if name not in rows}
    pieces = [(name, piece) for name, tokens in missing.items() for piece in _pieces(tokens)]
    if wanted:
        report(_LABEL, done, total)
    while pieces:
        count = 1 + bisect(list(accumulate(len(piece) for _, piece in pieces)), _BATCH)
        batch, pieces = pieces[:count], pieces[count:]
        for (name, piece), parsed in zip(batch, _run([piece for _, piece in batch]), strict=True):
            rows.setdefault(name, []).extend(parsed)
            done += piece[-1].end - piece[0].start
        report(_LABEL, done, total)
    kept = [name for name, _, keep in wanted if keep and name in missing]
    cache.put_many({name: zlib.compress(json.dumps(rows[name]).encode()) for name in kept})
    for name, tokens, _ in wanted:
        _fill(tokens, rows[name])
    return [tokens for tokens, _ in stories]


def _key(tokens: list[Token]) -> str:
    version = model.NAME, code_version("text/parser.py", libraries=("spacy",))
    return key(version, [(spelling(token), token.opens) for token in tokens])


def _pieces(tokens: list[Token]) -> Iterator[list[Token]]:
    piece: list[Token] = []
    for _, sentence in groupby(tokens, lambda token: token.sentence):
        piece += sentence
        if len(piece) >= _PIECE:
            yield from (piece[start : start + _BATCH] for start in range(0, len(piece), _BATCH))
            piece = []
    if piece:
        yield piece


def _run(pieces: list[list[Token]]) -> list[list[Row]]:
    with _lock:
        pipeline = model.load()
        from spacy.tokens import Doc

        docs = [
            Doc(
                pipeline.vocab,
                list(map(spelling, piece)),
                sent_starts=[t.opens or t is piece[0] for t in piece],
            )
            for piece in pieces
        ]
        return [
            [(word.tag_, word.dep_, word.lemma_.lower(), word.head.i - word.i) for word in doc]
            for doc in pipeline.pipe(docs, batch_size=len(docs))
        ]


def _fill(tokens: list[Token], rows: list[Row]) -> None:
    for token, (tag, dep, lemma, distance) in zip(tokens, rows, strict=True):
        token.tag, token.dep, token.lemma = ("NNP", dep, "") if token.is_name else (tag, dep, lemma)
        token.head = tokens[token.index + distance]
        if distance:
            token.head.children.append(token)
