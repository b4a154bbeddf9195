"""Which words are spoken, and by whom."""

from collections.abc import Iterator

from narrsim_core.text.grammar import is_someone, subject
from narrsim_core.text.lexicon import SPEAKING
from narrsim_core.text.tokens import Token
from narrsim_core.text.words import wordset

_ELIDED = wordset("em tis twas twill twere twould til till cause bout round neath im er n")
_NEAR = 12  # Tokens between a quotation and the verb that reports it.


def mark_speech(text: str, tokens: list[Token]) -> None:
    """Set `quoted` and `speaker` on the tokens of each quotation, or of each speech in a script."""
    labels = [token for token in tokens if token.label]
    if labels:
        _mark_script(text, tokens)
        return
    quotations = list(_quotations(text, tokens))
    for quotation in quotations:
        for token in tokens[quotation]:
            token.quoted = True
    previous = None
    for quotation in quotations:
        speaker = _speaker(tokens, quotation)
        if not speaker and previous and previous.sentence >= tokens[quotation.start].sentence - 1:
            speaker = previous if not previous.quoted and previous.index > quotation.start - _NEAR else None
        for token in tokens[quotation]:
            token.speaker = speaker
        previous = speaker


def _mark_script(text: str, tokens: list[Token]) -> None:
    speaker, end = None, 0
    for token in tokens:
        gap, end = text[end : token.start], token.end
        if token.label:
            speaker = token if is_someone(token) else None if token.opens else speaker
        elif "[" in gap or ("\n\n" in gap and not tokens[token.index - 1].label):
            speaker = None
        else:
            token.quoted, token.speaker = speaker is not None, speaker


def _quotations(text: str, tokens: list[Token]) -> Iterator[slice]:
    """A quotation that is never closed ends with its sentence, or its paragraph if the next goes on."""
    opening = None
    for token in tokens:
        if token.word not in ('"', "'") or (opening and token.word != opening.word):
            continue
        before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
        following = tokens[token.index + 1].word if token.index + 1 < len(tokens) else ""
        if (
            after.strip()
            and after not in ",.;:)"
            and (not before.strip() or (before in "-—(:_[" and not opening))
        ):
            if token.word == "'" and following in _ELIDED:
                continue
            if opening:
                yield slice(
                    opening.index, token.index if before == "\n" else _sentence_end(tokens, opening, token)
                )
            opening = token
        elif opening and (token.word == '"' or not before.isalpha() or token.index - opening.index < 6):
            yield slice(opening.index, token.index + 1)
            opening = None
    if opening:
        yield slice(opening.index, _sentence_end(tokens, opening, tokens[-1]))


def _sentence_end(tokens: list[Token], first: Token, limit: Token) -> int:
    return next(
        (i for i in range(first.index, limit.index) if tokens[i].sentence > first.sentence), limit.index
    )


def _speaker(tokens: list[Token], quotation: slice) -> Token | None:
    """The subject of the nearest verb of saying: just after the quotation, or else before it."""
    first, last = tokens[quotation.start], tokens[quotation.stop - 1]
    after = tokens[quotation.stop : quotation.stop + _NEAR // 2]
    before = tokens[max(quotation.start - _NEAR, 0) : quotation.start][::-1]
    for near, sentence in ((after, last.sentence), (before, first.sentence)):
        for token in near:
            if token.quoted or token.sentence != sentence:
                break
            who = subject(token) if token.is_verb else None
            if who and not who.quoted and (token.lemma in SPEAKING or (near is after and is_someone(who))):
                return who
    follows = any(token.quoted for token in before)  # That verb reported the quotation before.
    opener = next((token for token in before if token.quoted or token.dep == "ROOT"), None)
    lead_in = opener.conjuncts() if opener and not opener.quoted else []
    return next(
        (subject(verb) for verb in lead_in if verb.lemma in SPEAKING and first.opens and not follows), None
    )
