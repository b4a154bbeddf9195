"""Who is meant by each name, description and pronoun, in one pass through the story."""

from collections import defaultdict
from collections.abc import Iterator

from narrsim_core.text import aliases, lexicon
from narrsim_core.text.cast import Mention
from narrsim_core.text.grammar import SUBJECTS, clause, counterpart, is_noun, role, subject
from narrsim_core.text.lexicon import PRONOUNS, is_being
from narrsim_core.text.referents import (
    NARRATOR,
    Referent,
    guess,
    head_word,
    is_indefinite,
    label,
    refers,
    talkers,
    traits,
)
from narrsim_core.text.tokens import Token
from narrsim_core.text.words import TITLES, is_listed_name, wordset

_CONVERSES = [
    (wordset(one), wordset(other))
    for one, other in (
        ("father mother parent dad mom", "son daughter child"),
        ("stepfather stepmother", "stepson stepdaughter"),
        ("grandfather grandmother", "grandson granddaughter"),
        ("uncle aunt", "nephew niece"),
        ("husband", "wife"),
        ("brother sister", "brother sister"),
        ("master mistress boss", "servant assistant"),
        ("boyfriend fiance fiancé", "girlfriend fiancee fiancée"),
    )
]
_COMPLEMENTS = ("ccomp", "xcomp", "dobj", "dative", "prep")
_IN_MIND, _SMALLEST_CAST = 12, 3


def resolve(text: str, tokens: list[Token], vouched: set[int]) -> list[list[Mention]]:
    """Each character's mentions. Someone unnamed must be mentioned twice, unless the cast is tiny."""
    reader = _Reader(text, tokens, vouched)
    for token in tokens:
        reader.read(token)
    reader.read_speech()
    everyone = [referent for referent in reader.everyone if referent.mentions]
    cast = [referent for referent in everyone if referent.named or len(referent.mentions) > 1]
    cast = [one for one in cast if not one.plural or sum(mention.vote > 0 for mention in one.mentions) > 1]
    extras = [one for one in everyone if len(one.mentions) == 1 and not one.named]
    extras = [one for one in extras if role(one.tokens[0]).dep in (*SUBJECTS, "dobj")]
    extras = [one for one in extras if not one.tokens[0].quoted]
    extras.sort(key=lambda one: role(one.tokens[0]).dep == "dobj")
    return [referent.mentions for referent in cast + extras[: max(_SMALLEST_CAST - len(cast), 0)]]


class _Reader:
    def __init__(self, text: str, tokens: list[Token], vouched: set[int]) -> None:
        self.text, self.tokens = text, tokens
        self.narrator = Referent(label=NARRATOR)
        self.everyone = [self.narrator]
        self.meant: dict[Token, Referent] = {}
        self.described: dict[Token, Referent] = {}  # Nouns that stand beside a name.
        self.called: dict[str, list[Referent]] = defaultdict(list)
        self.recent: dict[Referent, None] = {}
        self.is_script = any(token.label for token in tokens)
        self.vocabulary = {token.word for token in tokens}
        self.alone = {text[token.start : token.end].lower() for token in tokens if token.is_name}
        self.talkers = talkers(text, tokens)
        self.last_subject = dict.fromkeys((False, True), tokens[0]) if tokens else {}
        for name in aliases.characters(text, tokens, vouched):
            referent = Referent(
                name.sex, named=True, doubtful=name.doubtful, nouns=set(filter(is_being, name.titles))
            )
            if any(self._is_narrator(token) for token in name.tokens):
                referent, self.narrator.named = self.narrator, True
            else:
                self.everyone.append(referent)
            for noun in referent.nouns:
                self.called[noun].append(referent)
            for token in name.tokens:
                self.meant[token] = referent
                self.described |= dict.fromkeys(aliases.description(tokens, token), referent)
            first = min(name.tokens, key=lambda token: token.index)
            referent.label, referent.proper = self._words(first), True

    def read(self, token: Token) -> None:
        if token.is_name:
            self._name(token)
        elif token.label:
            if is_being(token.word):
                self._noun(token)
        elif token.word in PRONOUNS and not is_noun(token):
            if referent := self._pronoun(token):
                self._note(referent, token)
        elif is_noun(token) and (is_being(token.word) or token.word in self.talkers):
            self._noun(token)
        if token.dep in SUBJECTS and token.word not in ("who", "which", "that"):
            self.last_subject[token.quoted] = token

    def read_speech(self) -> None:
        """“I” in a quotation is its speaker, who may be named only after it."""
        for token in self.tokens:
            if (
                token.speaker in self.meant
                and token.speaker
                and PRONOUNS.get(token.word) == "i"
                and not is_noun(token)
            ):
                self.meant[token.speaker].mention(token)

    def _words(self, token: Token) -> str:
        """A name as it stands, less a word that is capital only by its place: Unkind Hermia."""
        words = self.text[token.start : token.end].split()
        first = words[0].lower()
        is_word = first in self.vocabulary if len(words) == 2 else len(words) > 2 and is_being(first)
        is_word = is_word and first not in TITLES and first not in self.alone and not is_listed_name(first)
        return " ".join(
            words[1:]
            if is_word and (token.opens or self.tokens[token.index - 1].word in ('"', "'"))
            else words
        )

    def _is_narrator(self, name: Token) -> bool:
        before = " ".join(token.word for token in self.tokens[max(name.index - 3, 0) : name.index])
        said = before.endswith(("my name is", "my name was", "call me", "called me", "i am", "i 'm"))
        return said and not name.quoted and name.dep != "poss"

    def _note(self, referent: Referent, token: Token, alias: str = "", start: int | None = None) -> None:
        referent.mention(token, alias, start)
        self.meant[token] = referent
        self.recent.pop(referent, None)
        self.recent[referent] = None
        if len(self.recent) > _IN_MIND:
            del self.recent[next(iter(self.recent))]

    def _name(self, token: Token) -> None:
        if token in self.meant:
            referent = self.meant[token]
            if not referent.tokens and (earlier := self._christened(token)) and earlier.is_anonymous:
                self._absorb(referent, earlier)
            self._note(referent, token, self._words(token))
        elif self.recent and aliases.is_actor(self.tokens, token) and token.dep != "nsubj":
            part = next(reversed(self.recent))
            part.mentions.append(Mention((token.start, token.end), part.label, part.proper, 0))

    def _christened(self, name: Token) -> Referent | None:
        """Who is given this name: she was called Red-Cap; they called him Tom; his name was Hans."""
        before = [
            token for token in self.tokens[max(name.index - 5, 0) : name.index] if token.word.isalpha()
        ][::-1]
        words = [token.word for token in before]
        if not before or before[0].quoted:
            return None
        if words[:1] in (["called"], ["named"]) and before[0].child("auxpass"):
            return self.meant.get(subject(before[0]) or name)
        if words[:2] in (["was", "name"], ["is", "name"]):
            return self.meant.get(before[1].child("poss") or name)
        is_naming = len(before) > 1 and before[1].lemma == "name" and before[1].is_verb
        return self.meant.get(before[0]) if is_naming else None

    def _absorb(self, referent: Referent, earlier: Referent) -> None:
        referent.absorb(earlier)
        self.everyone.remove(earlier)
        self.recent.pop(earlier, None)
        self.meant |= {token: referent for token, one in self.meant.items() if one is earlier}
        for noun in earlier.nouns:
            self.called[noun] = [referent if one is earlier else one for one in self.called.get(noun, [])]

    def _noun(self, noun: Token) -> None:
        word, owner = head_word(noun), self._owner(noun)
        referent = self.described.get(noun)
        if not referent and noun.dep in ("attr", "appos", "oprd"):
            other = noun.head if noun.dep == "appos" else noun.head.child(*SUBJECTS)
            referent = self.meant.get(other) if other and not noun.head.child("neg") else None
            if referent and (
                referent.plural != (noun.tag == "NNS")
                or noun.quoted
                or lexicon.sex(word) not in ("", referent.sex or lexicon.sex(word))
            ):
                return
            if not referent and noun.dep != "appos" and not noun.head.child("expl") and other:
                return
        if not referent:
            if not refers(noun):
                return
            referent = None if is_indefinite(noun) else self._antecedent(noun, word, owner)
            if not referent:
                self.everyone.append(referent := Referent(plural=noun.tag == "NNS"))
            first = noun.child("det")
            start = (
                first.start if first and all(t.word for t in self.tokens[first.index : noun.index]) else None
            )
            self._note(referent, noun, label(noun, owner), start)
        self.meant[noun] = referent
        known = set(referent.nouns)
        referent.describe(noun, owner)
        for new in referent.nouns - known:
            self.called[new].append(referent)

    def _owner(self, noun: Token) -> Referent | None:
        owner = noun.child("poss")
        if not owner and noun.index > 1 and self.tokens[noun.index - 1].tag == "PRP$":
            owner = self.tokens[noun.index - 1]
        if owner and owner.speaker and PRONOUNS.get(owner.word) == "i":
            owner = owner.speaker
        if not owner and (of := noun.child("prep")) and of.word == "of" and head_word(noun) in lexicon.TIES:
            owner = of.child("pobj")
        if not owner and noun.head.lemma == "have" and role(noun).dep == "dobj":
            owner = subject(noun.head)
        return self.meant.get(owner) if owner else None

    def _antecedent(self, noun: Token, word: str, owner: Referent | None) -> Referent | None:
        plural, wanted, sex = noun.tag == "NNS", traits(noun), lexicon.sex(word)
        actor = self._other(noun)

        def fits(one: Referent) -> bool:
            agrees = all(one.traits.get(group, value) == value for group, value in wanted.items())
            return (
                one.plural == plural
                and agrees
                and one not in (owner, actor)
                and (not sex or one.sex in ("", sex))
            )

        same = [one for one in self.called[word][-50:] if fits(one)]
        if owner:
            tied = [one for one in same if one.ties.get(word) is owner]
            converses = [b if word in a else a for a, b in _CONVERSES if word in a | b]
            tied += [one for tie, one in owner.ties.items() if any(tie in c for c in converses) and fits(one)]
            same = tied or [
                one for one in same if word not in one.ties or not (owner.named and one.ties[word].named)
            ]
        if not same and (not owner or owner.named):  # “Their father”, after “his three daughters”.
            parents = _CONVERSES[0][1] if word in _CONVERSES[0][0] else ()
            children = [one for tie in parents for one in self.called[tie][-5:] if one.plural or not owner]
            same = [
                parent
                for one in children
                for tie, parent in one.ties.items()
                if tie in parents and fits(parent)
            ]
        if same:
            same = [one for one in same if wanted and wanted.items() <= one.traits.items()] or same
            return max(same, key=lambda one: one.salience(noun) + 0.002 * min(len(one.tokens), 20))
        is_vague = word in lexicon.VAGUE and not noun.child("compound") and wanted.get(0) != "old"
        near = [one for one in self.recent if fits(one) and one is not self.narrator]
        return guess(noun, near) if is_vague and not (owner or plural) else None

    def _other(self, token: Token) -> Referent | None:
        return self.meant.get(counterpart(token) or token)

    def _pronoun(self, token: Token) -> Referent | None:
        person = PRONOUNS[token.word]
        if person in ("i", "you"):
            return self.narrator if person == "i" and not token.quoted and self._narrates(token) else None
        if person in ("it", "they"):
            last = self.last_subject[token.quoted]
            one = self.meant.get(last)
            if person == "they":
                groups = [one for one in self.recent if one.plural and one.salience(token) > 0.4]
                one = max(groups, key=lambda one: one.salience(token), default=None)
                return None if last.child("conj") or one is self._other(token) else one
            acts = (
                token.dep == "poss"
                or token.word == "itself"
                or (token.dep == "nsubj" and token.head.lemma != "be")
            )
            is_animal = one and one.nouns & lexicon.ANIMALS and not one.sex and not one.plural
            return one if is_animal and acts and last.sentence >= token.sentence - 1 else None
        own = subject(clause(token))
        reflexive = token.word.endswith("self")
        owner = (
            self.meant.get(own)
            if own and not own.child("conj") and (reflexive or token.dep == "poss")
            else None
        )
        barred = {
            self.narrator,
            None if reflexive else self._other(token),
            self.meant.get(token.speaker or token),
            *self._named_below(token),
        }

        def score(one: Referent) -> float:
            has_entered = one.named or len(one.tokens) > 1 or one.tokens[0].dep == "nsubj"
            known = 1 if has_entered else 0.7 if one.nouns & lexicon.ANIMALS else 0.5
            likely = known * (1 if one.sex else 0.6) * min(len(one.tokens), 8) ** 0.2
            return one.salience(token) * (0.15 if one.doubtful else likely) * (3 if one is owner else 1)

        near = [
            one for one in self.recent if one.sex in ("", person) and not one.plural and one not in barred
        ]
        best = owner if reflexive and owner in near else max(near, key=score, default=None)
        if not best and not token.quoted:
            known = (one for one in self.everyone if one.sex == person and one.tokens and one not in barred)
            best = max(known, key=lambda one: one.tokens[-1].index, default=None)
        if not best and not token.quoted and token.dep in SUBJECTS:
            self.everyone.append(best := Referent(label="the man" if person == "he" else "the woman"))
        if best:
            best.sex = person
        return best

    def _named_below(self, pronoun: Token) -> Iterator[Referent | None]:
        """In “he sees that the wolf sleeps”, he is not the wolf."""
        below = [
            word for word in pronoun.head.children if word.dep in _COMPLEMENTS and word.index > pronoun.index
        ]
        while pronoun.dep in SUBJECTS and below:
            word = below.pop()
            below += [child for child in word.children if child.dep != "conj" or not child.is_verb]
            if word.quoted == pronoun.quoted and word.dep not in ("attr", "oprd", "appos"):
                is_known = is_noun(word) and not is_indefinite(word) and word.word not in lexicon.VAGUE
                yield from (
                    [self.meant.get(word)]
                    if word.is_name
                    else self.called.get(head_word(word), [])[-1:]
                    if is_known
                    else []
                )

    def _narrates(self, token: Token) -> bool:
        """Whether “I” is the narrator's, and not speech without quotation marks."""
        if self.is_script:
            return False
        if len(self.narrator.tokens) > 2:
            return True
        before = self.tokens[max(token.index - 8, 0) : token.index]
        return not any(
            t.lemma in lexicon.SPEAKING and t.sentence == token.sentence and t.is_verb for t in before
        )
