"""Which names are characters', and which of them name the same one.

Both are judged by the words around a name. How it is spelt counts only where they say nothing.
"""

from dataclasses import dataclass, field

from narrsim_core.text import lexicon, sexes
from narrsim_core.text.grammar import clause, is_noun, is_someone, role, subject
from narrsim_core.text.lexicon import is_being
from narrsim_core.text.tokens import Token
from narrsim_core.text.words import PARTICLES, TITLES, straighten, wordset

_LOCATIVES = wordset("in near across throughout outside inside into through around within")
_TRAVEL = wordset(
    "go travel move return come arrive sail fly drive flee head journey reach leave live stay ride walk "
    "escape send set back trip flight voyage ticket road train way depart march enter bear"
)
_PERSONAL = wordset(
    "death murder body ghost help name love life arrival return care hand face voice heart house home "
    "disappearance funeral advice order behalf memory role portrait photo picture"
)
_PUBLISH = wordset("read sing publish compose recite stage title entitle")
_WIVES, _DAUGHTERS = wordset("mrs madame mme lady"), wordset("miss mademoiselle mlle")
_NEAR = 10  # Tokens.
_SURE = 2  # The vote of a use that only a character has.


@dataclass(eq=False)
class Name:
    """The `tokens` that name one character. `core` is the fullest name's words, without `titles`."""

    core: tuple[str, ...]
    titles: frozenset[str]
    tokens: list[Token] = field(default_factory=list)
    leaning: float = 0  # Above zero for “he”, below for “she”.
    doubtful: bool = False

    @property
    def sex(self) -> str:
        return "he" if self.leaning >= 1 else "she" if self.leaning <= -1 else ""


def characters(text: str, tokens: list[Token], vouched: set[int]) -> list[Name]:
    """The named characters. A name that starts at one of `vouched` is the user's, and is always one."""
    forms: dict[tuple[tuple[str, ...], frozenset[str]], Name] = {}
    for token in tokens:
        if token.is_name and not is_actor(tokens, token):
            key = _parts(text[token.start : token.end])
            forms.setdefault(key, Name(*key)).tokens.append(token)
    votes = {token: _vote(tokens, token, form) for form in forms.values() for token in form.tokens}
    leanings = sexes.leanings(tokens)
    for form in forms.values():
        nouns = [*form.titles, *(noun.word for token in form.tokens for noun in description(tokens, token))]
        told = sum(
            (100 if noun in form.titles else 8) * sexes.SIGNS.get(lexicon.sex(noun), 0) for noun in nouns
        )
        form.leaning = told + sum(leanings[token] for token in form.tokens)

    def is_character(name: Name) -> bool:
        cast = [votes[token] for token in name.tokens]
        if (
            any(token.start in vouched for token in name.tokens)
            or sum(vote >= _SURE for vote in cast) > len(cast) / 4
        ):
            return True
        is_place = _sounds_like_a_place(name) or all(_is_acronym(text, token) for token in name.tokens)
        acts = sum(vote >= 1 for vote in cast)
        return sum(cast) >= 0 and not (is_place and acts <= len(cast) / 2)

    def may_be_one(form: Name) -> bool:
        doubted = _sounds_like_a_place(form) or max(map(votes.__getitem__, form.tokens)) < -1
        return len(form.core) == 1 or not doubted or is_character(form)

    people = list(filter(may_be_one, forms.values()))
    names = [name for name in _join(tokens, people) if is_character(name)]
    revised = sexes.likeliest(tokens, [name.tokens for name in names], [name.leaning for name in names])
    for name, leaning in zip(names, revised, strict=True):
        name.leaning = leaning
        name.doubtful = sum(votes[token] for token in name.tokens) < 0.5
    return names


def is_actor(tokens: list[Token], token: Token) -> bool:
    """Whether a name is a player's in a synopsis: Rick (Bogart), or Bogart plays Rick."""
    before = " ".join(other.word for other in tokens[max(token.index - 3, 0) : token.index])
    after = tokens[token.index + 1].word if token.index + 1 < len(tokens) else ""
    if before.endswith(("played by", "portrayed by")) or (before.endswith(" (") and after == ")"):
        return True
    part = token.head.child("dobj") if token.dep == "nsubj" and after in ("plays", "portrays") else None
    return part is not None and any(word.is_name for word in (part, *part.children) if word.dep != "compound")


def description(tokens: list[Token], name: Token) -> list[Token]:
    """The nouns that say what a name is: her nephew Tobin; a stranger named Corvin; Reed, the constable."""
    nouns = [
        child
        for child in name.children
        if child.dep == "appos" and not child.child("conj") and not name.child("conj")
    ]
    before = tokens[max(name.index - 3, 0) : name.index][::-1]
    owns = name.dep == "poss"
    if (
        before
        and not name.opens
        and before[0].tag == "NN"
        and (is_being(before[0].word) or name.head is before[0])
    ):
        nouns.append(before[0])
    elif name.dep == "appos" and not owns and not name.head.child("conj"):
        nouns.append(name.head)
    elif before and before[0].word in ("named", "called") and not owns:
        nouns += [next((word for word in before if is_noun(word)), subject(before[0]) or name)]
    if name.dep == "nsubj" and name.head.lemma == "be" and not name.head.child("neg"):
        nouns += [noun for noun in name.head.children if noun.dep == "attr" and is_being(noun.word)]
    if name.dep == "attr" and (noun := name.head.child("nsubj")):
        nouns.append(noun if noun.word != "name" else name.head.head)  # A man whose name was Hans.
    return [noun for noun in nouns if is_noun(noun) and not noun.is_name and noun.quoted == name.quoted]


def _sounds_like_a_place(name: Name) -> bool:
    last = name.core[-1]
    return last in lexicon.PLACES or (len(name.core) > 1 and last in lexicon.THINGS)


def _is_acronym(text: str, token: Token) -> bool:
    around = text[max(token.start - 12, 0) : token.end + 12]
    return token.end - token.start < 5 and text[token.start : token.end].isupper() and not around.isupper()


def _parts(name: str) -> tuple[tuple[str, ...], frozenset[str]]:
    words = straighten(name).lower().replace(".", " ").split()
    count = next((place for place, word in enumerate(words) if word not in TITLES), len(words) - 1)
    core = [word for word in words[count:] if word not in PARTICLES] or words[count:]
    return tuple(core), frozenset(words[:count]) - {"old", "young", "little"}


def _vote(tokens: list[Token], token: Token, name: Name) -> float:
    """How much one use of a name suggests a character (above zero), or a place or thing (below)."""
    nouns, place = description(tokens, token), role(token)
    head, relative = place.head, token.child("relcl")
    if token.label or any(is_being(noun.word) for noun in nouns) or name.titles - {"st", "saint"}:
        return _SURE
    if relative and any(child.word in ("who", "whom") for child in relative.children):
        return _SURE
    if token.dep in ("compound", "nmod", "amod") and is_noun(token.head) and not token.head.is_name:
        return -1
    marks = {other.word for other in tokens[max(token.index - 1, 0) : token.index + 2 : 2]}
    is_title = marks == {'"'} or (place.dep == "dobj" and head.lemma in _PUBLISH)
    if token.dep in ("amod", "acomp", "advmod") or (is_title and place.dep != "nsubj"):
        return -1
    if place.dep == "nsubj" and head.lemma in lexicon.MINDING:
        return _SURE
    if token.child("det") or (token.index and tokens[token.index - 1].word in ("the", "a", "an")):
        return -0.5 if place.dep == "nsubj" else -1.5
    if any(noun.word.endswith(lexicon.TRADE_ENDINGS) for noun in nouns):
        return 1
    if nouns and place.dep != "nsubj":
        return -1.5 if any(noun.word in lexicon.THINGS for noun in nouns) else -1
    if place.dep == "nsubj":
        return 0.5 if head.lemma == "be" else 1
    if place.dep == "pobj":
        above = head.head
        if head.word in _LOCATIVES or (head.word == "of" and above.word in lexicon.THINGS):
            return -1.5
        if head.word in ("to", "from", "for", "toward", "towards") and above.lemma in _TRAVEL:
            return -1
        if head.word in ("at", "on") or (head.word == "of" and above.word in TITLES):
            return -0.5
        if head.word == "of" and is_noun(above) and above.lemma not in lexicon.TIES | _PERSONAL:
            return -0.25
        if (head.word == "from" and is_noun(above)) or (head.word == "to" and _is_taken(above)):
            return -0.25
        return 0.5 if head.word in ("with", "by") else 0
    return -0.5 if place.dep == "dobj" and head.lemma in ("reach", "enter", "invade") else 0.5


def _is_taken(verb: Token) -> bool:
    """Whether someone is moved: he takes her to Potsdam."""
    moved = verb.child("dobj", "nsubjpass")
    return (
        verb.lemma in ("take", "bring", "lure", "call", "carry") and moved is not None and is_someone(moved)
    )


def _join(tokens: list[Token], forms: list[Name]) -> list[Name]:
    """A short form joins the fuller name that holds all its words, or the most mentioned of several."""
    forms = _spelt_out(forms)
    names: list[Name] = []
    holders: dict[str, list[Name]] = {}
    first_names = {form.core[:1] for form in forms if len(form.core) > 1}

    def order(form: Name) -> tuple[int, bool, bool, bool, int]:
        """Full names, then first names, which show who is “he” before Mrs and Mr look for their own."""
        wife = bool(form.titles & _WIVES)
        return -len(form.core), form.core not in first_names, not form.titles, not wife, -len(form.tokens)

    for form in sorted(forms, key=order):
        hosts = [host for host in holders.get(form.core[0], []) if _may_join(tokens, form, host)]
        if not hosts:
            names.append(form)
            for word in set(form.core):
                holders.setdefault(word, []).append(form)
            continue
        by_surname = len(form.core) == 1 and not form.sex
        host = max(hosts, key=lambda host: (by_surname and host.sex == "he", len(host.tokens)))
        host.tokens += form.tokens
        host.titles |= form.titles
        host.leaning += form.leaning
    return names


def _spelt_out(forms: list[Name]) -> list[Name]:
    """In a play, the label “Ham.” is the most mentioned name that starts so."""
    labels = [form for form in forms if sum(token.label for token in form.tokens) > 0.9 * len(form.tokens)]
    for short in labels:
        longer = [form for form in forms if len(form.core) == len(short.core) == 1 and form not in labels]
        longer = [
            form for form in longer if form.core[0].startswith(short.core[0]) and form.core != short.core
        ]
        if longer and 10 * sum(token.label for form in longer for token in form.tokens) < len(short.tokens):
            max(longer, key=lambda form: len(form.tokens)).tokens += short.tokens
            forms = [form for form in forms if form is not short]
    return forms


def _may_join(tokens: list[Token], form: Name, host: Name) -> bool:
    if not set(form.core) <= set(host.core):
        return False
    is_first_name = len(host.core) > len(form.core) and form.core[0] == host.core[0]
    if is_first_name and not form.titles:
        return True
    if form.leaning * host.leaning < 0 and min(abs(form.leaning), abs(host.leaning)) >= (
        1 if form.titles else 2
    ):
        return False
    titles = form.titles | host.titles
    if (titles & _WIVES and titles & _DAUGHTERS) or _meet(form, host):
        return False
    if form.titles & _WIVES and not host.titles & _WIVES and not is_first_name:
        return host.sex == "she" and (form.core == host.core or _is_married(tokens, host))
    if (
        host.titles & (_WIVES | _DAUGHTERS)
        and not form.titles
        and form.core == host.core
        and len(form.core) == 1
    ):
        return form.sex == "she" or (not form.sex and bool(host.titles & _DAUGHTERS))
    return not (
        form.titles & _DAUGHTERS and host.sex != "she" and not is_first_name and form.core != host.core
    )


def _meet(one: Name, other: Name) -> bool:
    """Whether two names fill different places in one clause, as one character's two names do not."""
    clauses = {clause(token) for token in one.tokens if token.dep != "appos"}
    met = sum(
        clause(token) in clauses for token in other.tokens if token.dep not in ("appos", "attr", "oprd")
    )
    return met > min(len(one.tokens), len(other.tokens)) / 10


def _is_married(tokens: list[Token], woman: Name) -> bool:
    for token in woman.tokens:
        near = tokens[max(token.index - _NEAR, 0) : token.index + _NEAR]
        if any(
            word.lemma in ("husband", "wife", "widow") for word in near if word.sentence == token.sentence
        ):
            return True
    return False
