"""Who is “he” and who is “she”, from the story's pronouns and never from a name's spelling."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import product
from math import log

from narrsim_core.text import lexicon
from narrsim_core.text.grammar import SUBJECTS, clause, counterpart, is_noun, prominence, subject
from narrsim_core.text.lexicon import PRONOUNS, is_being
from narrsim_core.text.tokens import Token

SIGNS = {"he": 1, "she": -1}

_LEADS, _IN_MIND = 5, 8
_UNEXPLAINED = 0.04  # The prominence of nobody in particular.


def leanings(tokens: list[Token]) -> dict[Token, float]:
    """What the nearest pronouns say of each name: above zero for “he”, and below for “she”."""
    found: dict[Token, float] = defaultdict(float)
    last, others = None, 0
    for token in tokens:
        if sign := SIGNS.get(PRONOUNS.get(token.word, "")):
            own = subject(clause(token))
            if token.dep == "poss" or token.word.endswith("self"):
                if own and own.is_name and own.index < token.index and not own.child("conj"):
                    found[own] += sign * (1 if others else 2)
            elif token.dep in SUBJECTS and last and last.sentence >= token.sentence - 1 and not token.quoted:
                found[last] += sign * (0.4 if others else 1.2)
        if token.quoted:
            continue
        if token.dep in SUBJECTS and (token.is_name or sign or is_being(token.word)):
            last, others = (token if token.is_name else None), 0
        elif token.is_name or (is_noun(token) and is_being(token.word) and not token.child("poss")):
            others += 1
    return found


def likeliest(tokens: list[Token], names: Sequence[list[Token]], leaning: Sequence[float]) -> list[float]:
    """Each name's `leaning`, revised so that the leads together best explain the story's pronouns."""
    leads = sorted(range(len(names)), key=lambda place: -len(names[place]))[:_LEADS]
    pronouns = _candidates(
        tokens, {token: who for who, name in enumerate(names) for token in name}, leads, leaning
    )
    scores = {
        signs: sum(0.5 * sign * leaning[who] for who, sign in zip(leads, signs, strict=True))
        + sum(
            log(rest + sum(weight for place, weight in near if signs[place] == sign))
            for sign, rest, near in pronouns
        )
        for signs in product((1, -1), repeat=len(leads))
    }
    revised = list(leaning)
    for place, who in enumerate(leads):
        he, she = (max(score for signs, score in scores.items() if signs[place] == sign) for sign in (1, -1))
        revised[who] = he - she
    return revised


def _candidates(
    tokens: list[Token], named: dict[Token, int], leads: list[int], leaning: Sequence[float]
) -> list[tuple[int, float, list[tuple[int, float]]]]:
    """For each pronoun: its sign, how prominent others who fit it are, and how prominent each lead is."""
    recent: deque[Token] = deque(maxlen=_IN_MIND)
    pronouns = []
    for token in tokens:
        if token in named or (is_noun(token) and is_being(token.word) and token.tag == "NN"):
            recent.append(token)
        elif sign := SIGNS.get(PRONOUNS.get(token.word, "")):
            rest, barred = _UNEXPLAINED, named.get(counterpart(token) or token)
            near: dict[int, float] = defaultdict(float)
            for other in recent:
                who, weight = named.get(other), prominence(other, token)
                if who in leads and who != barred:
                    near[leads.index(who)] = max(near[leads.index(who)], weight)
                elif who not in leads:
                    fit = sign * (SIGNS.get(lexicon.sex(other.word), 0) if who is None else leaning[who])
                    rest += weight * (0.5 if fit > 0 else 0.15 if fit == 0 else 0)
            pronouns.append((sign, rest, list(near.items())))
    return pronouns
