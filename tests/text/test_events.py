import pytest

from narrsim_core.stories import Story
from narrsim_core.text.document import Document


def events(text):
    return Document.of(Story.from_text(text)).events


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Hamlet kills Polonius.", "Hamlet → kills → Polonius"),
        ("Polonius was killed by Hamlet.", "Hamlet → kills → Polonius"),
        ("Polonius is killed.", "(someone) → kills → Polonius"),
        ("Hamlet never married Ophelia.", "Hamlet → does not marry → Ophelia"),
        ("Hamlet is not killed by the pirates.", "pirates → do not kill → Hamlet"),
        ("Hamlet tries to kill Claudius.", "Hamlet → tries to kill → Claudius"),
        ("Ines and Pau rob the bank.", "Ines → robs → bank; Pau → robs → bank"),
        ("Ines nurses Pau and puts out the lamp.", "Ines → nurses → Pau; Ines → puts out → lamp"),
        ("Ines, a clerk in Reus, Spain, steals the money.", "Ines → steals → money"),
        ("Ines thanks the guide who saved Pau.", "Ines → thanks → guide; guide → saves → Pau"),
        ("Ines orders Pau to burn the letter.", "Ines → orders → Pau; Pau → is to burn → letter"),
        ("Ines comes home to bury the mule.", "Ines → comes; Ines → means to bury → the mule"),
        ("The wolf would have eaten Ines.", "the wolf → would eat → Ines"),
        ("The pilot said he'd seen Ines.", "the pilot → says; the pilot → sees → Ines"),
        ("Ines cannot sleep.", "Ines → cannot sleep"),
        ('"Go home," said Ines.', "Ines → says"),
    ],
)
def test_who_does_what_to_whom(text, told):
    assert "; ".join(map(str, events(text))) == told


def test_an_event_knows_its_sentence_and_whether_it_happens():
    found = events('Ines hides Pau. She refuses to betray him. "Pau stole the mule." Ines might shoot Pau.')
    assert [(e.sentence, e.agent.name, e.verb, e.negated, e.quoted, e.unreal) for e in found] == [
        (0, "Ines", "hide", False, False, False),
        (1, "Ines", "betray", True, False, False),
        (2, "Pau", "steal", False, True, False),
        (3, "Ines", "shoot", False, False, True),
    ]
