import pytest

from benchmarks import reading
from narrsim_core.errors import InputError
from narrsim_core.stories import Story
from narrsim_core.text.document import Document

PASS = Story.from_text(
    "Ines Vidal carries the post in Girona. Vidal meets a shepherd, and she gives him bread. "
    "The shepherd warns Pau. Pau thanks Ines."
)


def cast(story):
    """Each character's mentions, as words."""
    document = Document.of(Story.from_text(story) if isinstance(story, str) else story)
    return {one.name: [document.text[slice(*span)] for span in one.mentions] for one in document.cast}


def test_aliases_and_pronouns_are_joined_and_a_place_is_left_out():
    assert list(cast(PASS).items()) == [
        ("Ines Vidal", ["Ines Vidal", "Vidal", "she", "Ines"]),
        ("the shepherd", ["a shepherd", "him", "The shepherd"]),
        ("Pau", ["Pau", "Pau"]),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("A thirsty Crow met a Fox. The Fox praised the Crow. The Crow sang.", ["the crow", "the fox"]),
        (
            "The Wind boasted. The Sun laughed. The Wind said no, and the Sun said yes.",
            ["the wind", "the sun"],
        ),
        (
            "A miller had a daughter. The miller's daughter spun. The girl wept.",
            ["the miller's daughter", "the miller"],
        ),
        (
            "I left home at ten. My uncle beat me. I never saw my uncle again.",
            ["the narrator", "the narrator's uncle"],
        ),
        ('Pau said, "I am cold." Ines said, "I am not."', ["Pau", "Ines"]),
        ("Grace sold the farm. Chase begged her to stay. Grace refused.", ["Grace", "Chase"]),
        ("In May, Pau sails from Lisbon on the Aurora. Pau reads Moby Dick in Brazil.", ["Pau"]),
        ("On Friday Ann, a nurse from Potsdam, takes Pau to Tarnow. Pau smiles.", ["Ann", "Pau"]),
        ("Crusoe saves Friday at Christmas. Friday weeps.", ["Crusoe", "Friday"]),
        ("Ann feeds Kong. Kong carries Ann to New York.", ["Ann", "Kong"]),
        ("A girl kept geese. She was called Goldie. Goldie sang.", ["Goldie"]),
        (
            "The old king blessed the young king. The young king left. The old king died.",
            ["the old king", "the young king"],
        ),
        ("KING. Who is there?\nPAU. I am, sir.\nKING. I thank you.\nPAU. I go.", ["King", "Pau"]),
    ],
)
def test_who_is_cast(text, names):
    assert sorted(cast(text)) == sorted(names)


def test_relatives_with_one_surname_stay_apart():
    found = cast(
        "Tom Roig farms with his wife. Mrs. Roig keeps the books. Their son, Will Roig, drinks. "
        "Mr. Roig scolds Will. Miss Roig hides the bottle from Mrs. Roig."
    )
    assert {name: [word for word in words if word.istitle()] for name, words in found.items()} == {
        "Tom Roig": ["Tom Roig", "Mr. Roig"],
        "Mrs. Roig": ["Mrs. Roig", "Mrs. Roig"],
        "Will Roig": ["Will Roig", "Will"],
        "Miss Roig": ["Miss Roig"],
    }


def test_he_is_not_someone_whom_he_sees():
    found = cast("The wolf ate. The wolf slept. A hunter came in. He saw that the wolf was snoring.")
    assert found["the hunter"] == ["A hunter", "He"]


def test_characters_can_be_merged_split_renamed_and_removed():
    assert len(cast(PASS.edited("merge", "the shepherd", "Pau"))["Pau"]) == 5
    apart = cast(PASS.edited("split", "Ines Vidal", "Vidal"))
    assert (apart["Vidal"], apart["Ines Vidal"]) == (["Vidal", "she"], ["Ines Vidal", "Ines"])
    assert cast(PASS.edited("rename", "Pau", "the mayor"))["the mayor"] == ["Pau", "Pau"]
    without = PASS.edited("rename", "Pau", "the mayor").edited("remove", "the mayor")
    assert list(cast(without)) == ["Ines Vidal", "the shepherd"]
    assert Document.of(without).view("characters").text.endswith("Pau thanks character.")
    with pytest.raises(InputError, match="Choose from merge, split"):
        PASS.edited("join", "Pau")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Ji-ho meets d'Arcy. al-Farabi thanks Ji-ho and N'Dour.", "X meets X. X thanks X and X."),
        ("De la Cruz sings. Lady de la Cruz pays.", "X sings. X pays."),
        ("nuria keeps a mule. mr. hale steals it from nuria.", "X keeps a mule. X steals it from X."),
        (
            "He weds a cadet named An. His wife, Blessing, leaves.",
            "He weds a cadet named X. His wife, X, leaves.",
        ),
        ("A hungry Fox saw two Frogs. The Fox ran.", "A hungry Fox saw two Frogs. The Fox ran."),
        ("Pau cried, Alas, the mule! Pau said—Well, go.", "X cried, Alas, the mule! X said—Well, go."),
        (
            "The mule went up,\nAnd Pau came down,\nSinging a song.",
            "The mule went up,\nAnd X came down,\nSinging a song.",
        ),
    ],
)
def test_names_are_hidden_whole_and_common_nouns_stay(text, masked):
    assert Document.of(Story.from_text(text)).view("all").text == masked.replace("X", "character")


@pytest.mark.parametrize(
    ("texts", "found", "real"), [(reading.litbank, 0.70, 0.75), (reading.tales, 0.90, 0.80)]
)
def test_the_leads_of_real_stories_are_shown(data, texts, found, real):
    rates = reading.rates(list(texts(data, reading.HALVES["held out"])))
    assert rates[0] >= found
    assert rates[1] >= real
