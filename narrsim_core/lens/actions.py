"""A story's events as action nodes. Every sentence gives at least one."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from narrsim_core.lens.graph import Deed, Node, Party
from narrsim_core.lens.headlines import clause, shorten
from narrsim_core.text.document import Document
from narrsim_core.text.events import Event, Participant
from narrsim_core.text.masks import display
from narrsim_core.text.words import Span, wordset

MOST_IN_A_SENTENCE = 3

_LEADS = 3
_SAYING = wordset("say reply answer exclaim think")
_CALLING = wordset("cry ask call speak add continue shout whisper")
_SLIGHT = _CALLING | wordset(
    "be have do go come get look see hear know feel seem walk sit stand turn put make talk tell want like "
    "notice watch wait use show begin start end open include mention explain state"
)
_TURNING = wordset(
    "kill murder die slay stab shoot poison drown hang execute devour eat swallow destroy burn attack "
    "wound defeat fight marry wed love seduce propose divorce betray deceive trick cheat steal rob kidnap "
    "capture arrest imprison banish abandon rescue save free escape flee confess accuse forgive avenge "
    "curse transform win inherit discover reveal promise blackmail reunite sacrifice rape kiss"
)
_NOBODY = wordset("it who which that this there what he she they i we you one")  # Unless they are resolved.
_PRONOUNS = wordset("he she it they him her them his its their")
_ARTICLE = re.compile(r"\b(?:the|an?|his|her|their|its|my|both|two)\s+(?:[\w-]+\s+)?$", re.I)
_INFINITIVE = re.compile(r"\bto\s+$")


def action_nodes(document: Document) -> list[Node]:
    """In story order. Speech, and a sentence in which no event was found, stand as they are written."""
    by_sentence: dict[int, list[Event]] = defaultdict(list)
    for event in document.events:
        by_sentence[event.sentence].append(event)
    teller = _Teller(document)
    return [node for n in range(len(document.sentences)) for node in teller.nodes(n, by_sentence[n])]


def strongest(actions: Sequence[Node], stretches: int, each: int = 1) -> list[int]:
    """The places of the `each` weightiest actions in each of so many equal stretches, in order."""
    weights = np.array([node.weight for node in actions])
    return sorted(
        int(place)
        for stretch in np.array_split(np.arange(len(actions)), stretches)
        for place in stretch[np.argsort(-weights[stretch], kind="stable")[:each]]
    )


class _Teller:
    """Words each event twice: with names for the reader, and without for the encoder."""

    def __init__(self, document: Document) -> None:
        self.document, self.view = document, document.view("all")
        letters = list(document.text)
        for start, end in self.view.hidden:  # No name's spelling or length can then move a clause's end.
            letters[start:end] = "X" * (end - start)
        self.blanked = "".join(letters)
        self.roles = ["the protagonist"]
        for character in document.cast[1:]:
            called = Counter(self.view.passage(*span).lower() for span in character.mentions)
            described = (words for words, _ in called.most_common() if " " in words and not character.named)
            self.roles.append(next(described, "another character"))

    def nodes(self, number: int, events: list[Event]) -> list[Node]:
        found: dict[str, Node] = {}
        said: list[range] = []
        for event in filter(_is_told, events):
            place = event.span[0]
            if any(place in words for words in said) and (
                len(_cast(event)) < 2 or _INFINITIVE.search(self.blanked, max(0, place - 8), place)
            ):
                continue  # An earlier event has these words: plans *to kill him*.
            rest, cut = self._rest(event, events)
            if _cast(event) or (event.agent and event.patient) or event.verb in _TURNING:
                node = self._node(event, rest, cut)
                found.setdefault(node.label, node)
                said.append(range(*rest))
        told = list(found.values())
        kept = sorted(np.argsort([-node.weight for node in told], kind="stable")[:MOST_IN_A_SENTENCE])
        return [told[place] for place in kept] or [self._as_written(number, events)]

    def _as_written(self, number: int, events: list[Event]) -> Node:
        text, label = self.view.passage(*self.document.sentences[number]), self.document.originals[number]
        weight = max((self._weight(event) - 2 for event in events), default=0.0)
        return Node("action", text, shorten(label), (number,), None, weight)

    def _rest(self, event: Event, neighbours: list[Event]) -> tuple[Span, bool]:
        """The words that finish a clause, after its verb and any character that it is done to."""
        text, start, patient = self.blanked, event.span[1], event.patient
        end = self.document.sentences[event.sentence][1]
        if patient and patient.character is not None:
            start = max(start, patient.span[1])
        if event.agent and event.agent.span[0] >= start:  # Was killed *by the king*.
            end = min(end, event.agent.span[0])
        for word in event.phrase.split()[-2:]:  # The phrase has its particle or preposition already.
            if found := re.compile(rf"\s+{re.escape(word)}\b").match(text, start, end):
                start = found.end()
        return clause(text, start, end, [other.span[0] for other in neighbours if other.span[0] >= start])

    def _node(self, event: Event, rest: Span, cut: bool) -> Node:
        agent, patient = event.agent, event.patient
        if patient and patient.character is None and rest[0] <= patient.span[0] < rest[1]:
            patient, rest = Participant("", rest, None), (rest[1], rest[1])  # A pair *of scissors*.
        elif agent and patient and agent.character == patient.character:
            patient = Participant("", patient.span, None)  # Himself.
        (doer, who), (target, whom) = self._party(agent), self._party(patient)
        deed = Deed(doer, event.phrase, target, self._written(rest) + "…" * cut)
        text = " ".join(filter(None, [who or "someone", event.phrase, whom, self.view.passage(*rest)]))
        context = self.view.passage(*self.document.sentences[event.sentence])
        return Node("action", text, str(deed), (event.sentence,), deed, self._weight(event), context)

    def _party(self, who: Participant | None) -> tuple[Party | None, str]:
        """As a reader sees them, and as the encoder does."""
        if who is None:
            return None, ""
        if who.character is not None:
            return Party(who.name, who.character), self.roles[who.character]
        start, end = who.span
        if article := _ARTICLE.search(self.blanked, max(0, start - 24), start):
            start = article.start()
        return Party(self._written((start, end)), None), self.view.passage(start, end)

    def _weight(self, event: Event) -> float:
        """How much an event is likely to matter to the plot, and to have been read rightly."""
        cast, verbs = _cast(event), event.verb.split()
        called = [self.blanked[slice(*who.span)].lower() for who in (event.agent, event.patient) if who]
        return (
            1.5 * len(cast)
            + 0.5 * sum(place < _LEADS for place in cast)
            + 0.5 * bool(event.patient)
            + 1.0 * event.main
            - 0.75 * sum(words in _PRONOUNS for words in called)
            - 1.0 * event.negated
            - 3.0 * event.unreal
            + 3.0 * bool(_TURNING.intersection(verbs))
            + 2.0 * (event.verb.rpartition(" to ")[2].split()[0] not in _SLIGHT)
        )

    def _written(self, span: Span) -> str:
        return " ".join(display(self.document.text[slice(*span)]).split())


def _cast(event: Event) -> set[int]:
    """Who of the cast takes part."""
    return {who.character for who in (event.agent, event.patient) if who and who.character is not None}


def _is_told(event: Event) -> bool:
    """What characters say may never happen, and a bare “she said” or “it happened” tells nothing."""
    verb, agent = event.verb.split()[0], event.agent
    if event.quoted or verb in _SAYING or (verb in _CALLING and not event.patient):
        return False
    if agent and agent.character is None and agent.name in _NOBODY:
        return bool(_cast(event)) and agent.name in ("he", "she", "they", "we")
    return event.main or bool(_cast(event))
