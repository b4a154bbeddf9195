"""Questions about a parsed sentence, and repairs to what the parser gets wrong in stories."""

from narrsim_core.text.lexicon import SPEAKING, is_being, may_be_verb
from narrsim_core.text.tokens import Token
from narrsim_core.text.words import lemma, wordset

SUBJECTS = ("nsubj", "nsubjpass")
RELATIVES = wordset("who whom which that")

_SHARED_SUBJECT = ("conj", "xcomp", "advcl", "ccomp", "dep", "pcomp", "prep", "acomp")
_PROMINENCE = {"nsubj": 1, "nsubjpass": 0.9, "attr": 0.8, "dobj": 0.65, "dative": 0.65, "poss": 0.45}
_FINITE, _OPENS_AN_ASIDE = ("VBZ", "VBD"), ("DT", "PRP$", "VBN", "VBG", "WP", "JJ", "RB")
_ASIDE = 25  # Tokens.
_URGING = wordset("ask beg order tell urge command persuade convince hire send force invite allow")
_NOMINATIVES = wordset("he she they i we")
_NOUN_LABELS = ("compound", "det", "amod", "nmod", "poss", "nummod")
_AFTER_A_VERB = ("DT", "PRP", "PRP$", "NNP", "TO", "RP", "IN", "RB", "CC", ".", ",", "JJ", "VBG", "WRB")


def repair(tokens: list[Token]) -> None:
    """The parser learnt on news. It takes “John nurses him” for a noun, and “said John” for an object."""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.tag == "NNS" and token.word.endswith("s") and _is_missed_verb(tokens, before, token, after):
            _make_verb(tokens, before, token)
        elif token.tag == "NNS" and before.word == "and" and (first := _first_verb(token, after)):
            token.tag, token.lemma = "VBZ", lemma(token.word)
            token.attach(first, "conj")
            _take_object(tokens, token)
        elif token.is_verb and token.lemma in SPEAKING and before.word in (",", '"', "'", "then"):
            _find_speaker(tokens, token, quoted=before.word in "\"'")
        elif before.word == "," and (actor := _distant_subject(tokens, token)):
            token.attach(token, "ROOT")
            token.tag, token.lemma = (
                ("VBZ", lemma(token.word)) if token.tag == "NNS" else (token.tag, token.lemma)
            )
            actor.attach(token, "nsubj")
        elif token.tag in _FINITE and token.dep == "conj" and not token.child(*SUBJECTS):
            _lift(tokens, token)
    last = None
    for token in tokens:
        last = None if token.opens else last
        if token.dep == "nsubj" and token.word not in RELATIVES and (not last or token.head.dep == "ROOT"):
            last = token
        elif token.tag in ("VBZ", "VBD") and last and last.quoted == token.quoted:
            token.shared = last


def is_noun(token: Token) -> bool:
    """Whether `token` is a name or a noun. In a fable the parser may take “the fly” for a verb."""
    if token.tag.startswith("NN"):
        return True
    return token.child("det") is not None and token.tag in ("JJ", "JJS", "VB") and is_being(token.word)


def subject(verb: Token) -> Token | None:
    """The subject of `verb`: its own, the noun that its clause describes, or one that it shares."""
    own = verb.child(*SUBJECTS)
    if verb.dep in ("relcl", "acl") and (own is None or own.word in RELATIVES):
        return verb.head if own or verb.tag != "VB" else None
    if own and own.word in RELATIVES and verb.dep == "conj":
        return subject(verb.head) or own
    if own or verb.head is verb or verb.dep not in _SHARED_SUBJECT or verb.quoted != verb.head.quoted:
        return own or verb.shared
    controller = (
        verb.head.child("dobj")
        if verb.dep == "xcomp" or (verb.tag == "VB" and verb.head.lemma in _URGING)
        else None
    )
    if verb.dep == "pcomp" and verb.head.word in ("for", "of", "from", "into"):  # He thanks her for coming.
        controller = verb.head.head.child("dobj")
    return controller if controller and is_someone(controller) else subject(verb.head) or verb.shared


def is_someone(token: Token) -> bool:
    """Whether `token` could stand for a character."""
    return token.is_name or (token.tag == "PRP" and token.word != "it") or is_being(token.word)


def clause(token: Token) -> Token:
    """The nearest verb above `token`, or its sentence's root."""
    while token.head is not token:
        token = token.head
        if token.is_verb:
            break
    return token


def role(token: Token) -> Token:
    """The token that holds this one's place in its clause: the first of a list or an apposition."""
    while token.dep in ("conj", "appos") and not token.head.is_verb and token.head is not token:
        token = token.head
    return token


def counterpart(token: Token) -> Token | None:
    """The other party to `token`'s verb, and so someone else: its subject, or a subject's object."""
    token = role(token)
    verb = token.head
    if token.word.endswith("self"):
        return None
    if (token.dep == "pobj" and verb.word in ("to", "at", "of", "for", "by", "after")) or (
        token.dep == "nsubj"
        and verb.dep == "ccomp"
        and verb.tag not in ("VBZ", "VBD", "VBP")
        and not verb.child("aux", "mark")
    ):
        verb = verb.head
    elif token.dep in SUBJECTS:
        by = verb.child("agent")
        other = by.child("pobj") if by else verb.child("dobj", "dative")
        return other if other and not other.word.endswith("self") else None
    elif token.dep not in ("dobj", "dative"):
        return None
    return subject(verb) if verb.is_verb else None


def prominence(token: Token, here: Token) -> float:
    """How much in mind a mention still is at `here`, by its place in its clause and its distance."""
    distance = here.sentence - token.sentence + (here.index - token.index) / 60
    is_listed = token.dep == "conj" or token.child("conj")  # “Tom and Ann” go on as “they”.
    place = _PROMINENCE.get(role(token).dep, 0.4) * (0.5 if is_listed else 1)
    return place * 0.55**distance * (1 if token.quoted == here.quoted else 0.3)


def _distant_subject(tokens: list[Token], verb: Token) -> Token | None:
    """The name that an aside parts from its verb: Marion, a secretary in Phoenix, steals."""
    is_verb = verb.tag in _FINITE or (
        verb.tag == "NNS" and verb.word.endswith("s") and may_be_verb(verb.word)
    )
    if not is_verb or verb.child(*SUBJECTS) or verb.dep in ("aux", "auxpass") or is_being(verb.word):
        return None
    for token in reversed(tokens[max(verb.index - _ASIDE, 0) : verb.index - 2]):
        if token.sentence != verb.sentence or (token.tag in _FINITE and token.dep != "relcl"):
            break
        leads = token.is_name and (token.opens or tokens[token.index - 1].word == ",")
        if leads and tokens[token.index + 1].word == "," and tokens[token.index + 2].tag in _OPENS_AN_ASIDE:
            finite = (t for t in tokens[verb.index + 1 : verb.index + 4] if t.tag in (*_FINITE, "VBP"))
            return None if verb.tag == "NNS" and any(finite) else token
    return None


def _lift(tokens: list[Token], verb: Token) -> None:
    """In “reveals that Tom lied, and demands revenge”, the last verb belongs with the first."""
    inner = verb.head
    while inner.dep in ("ccomp", "xcomp", "relcl", "acl", "advcl") and clause(inner).is_verb:
        tense, outer = ((one.child("aux", "auxpass") or one).tag for one in (inner, clause(inner)))
        is_parted = [token.word for token in tokens[verb.index - 2 : verb.index]] == [",", "and"]
        if inner.index < clause(inner).index or outer != verb.tag or (tense == outer and not is_parted):
            break
        verb.attach(inner := clause(inner), "conj")


def _is_missed_verb(tokens: list[Token], before: Token, token: Token, after: Token) -> bool:
    if (
        token.opens
        or after.tag not in _AFTER_A_VERB
        or before.tag not in ("NNP", "NN")
        or before.head is not token
    ):
        return False
    if not may_be_verb(token.word):
        return False
    takes_object = after.tag in ("DT", "PRP", "PRP$", "NNP") and after.word not in _NOMINATIVES
    if before.is_name:
        bare = not token.child("det", "poss") and not is_being(token.word)
        return bare and (takes_object or token.dep not in ("dobj", "pobj", *SUBJECTS))
    return token.dep == "ROOT" or (takes_object and is_being(before.word) and token.dep != "pobj")


def _make_verb(tokens: list[Token], actor: Token, verb: Token) -> None:
    verb.tag, verb.lemma = "VBZ", lemma(verb.word)
    for child in list(verb.children):
        if child.index < actor.index and child.dep in _NOUN_LABELS:
            child.attach(actor, child.dep)
    actor.attach(verb, "nsubj")
    verb.attach(verb, "ROOT")
    _take_object(tokens, verb)


def _first_verb(token: Token, after: Token) -> Token | None:
    """The verb that `token` is really joined to, as in “comes to the mill and begs”."""
    verb = clause(token)
    if token.dep != "conj" or verb.tag != "VBZ" or is_being(token.word) or not may_be_verb(token.word):
        return None
    unlike = (
        token.head is verb or token.head.is_name or token.head.tag == "PRP" or token.head.child("det", "poss")
    )
    return verb if after.tag in ("DT", "PRP", "PRP$", "NNP") or (unlike and token.head.tag != "NNS") else None


def _take_object(tokens: list[Token], verb: Token) -> None:
    if (target := _phrase_head(tokens, verb.index + 1)) and not _is_above(target, verb):
        target.attach(verb, "dobj")


def _find_speaker(tokens: list[Token], verb: Token, *, quoted: bool) -> None:
    own, speaker = verb.child(*SUBJECTS), _phrase_head(tokens, verb.index + 1)
    if speaker and not _is_above(speaker, verb) and speaker.word not in ("him", "her", "them", "me", "it"):
        opens = tokens[verb.index - 1].opens and verb.tag == "VBD"
        if (quoted and verb.tag in ("VBD", "VBZ", "VBN")) or (opens and not own):
            if own and own is not speaker:
                own.dep = "dep"
            speaker.attach(verb, "nsubj")
            verb.tag = "VBD" if verb.tag == "VBN" else verb.tag


def _phrase_head(tokens: list[Token], start: int) -> Token | None:
    """The head of the noun phrase that starts at `start`, if one does."""
    for token in tokens[start : start + 6]:
        if token.opens:
            break
        if (is_noun(token) or token.tag == "PRP") and token.dep not in ("compound", "poss"):
            return token
        if token.tag not in ("DT", "PRP$", "JJ", "JJS", "NN", "NNP", "POS", "CD"):
            break
    return None


def _is_above(token: Token, other: Token) -> bool:
    while other is not token and other.head is not other:
        other = other.head
    return other is token
