"""A table of versions in sentences and rows."""

from narrsim_core.tasks.compare.reading import confidence
from narrsim_core.tasks.versions.run import Episode, Versions

Row = dict[str, object]

KEY = (
    "Read down a column for a whole version. A dash is an episode that it lacks, or in which no match was "
    "found. A moved episode is one that it tells elsewhere. Each label is quoted from the first version that "
    "has the episode."
)
CLOSENESS = (
    "Closeness is the mean of two shares: how much of the two texts lies in episodes that both have, and how "
    "alike their words are, names apart. It says nothing of which came first."
)


def versions_finding(found: Versions) -> str:
    """What all share, what one has alone, and the closest pair."""
    counts, total = [told_by(episode) for episode in found.episodes], len(found.versions)
    common, alone = counts.count(total), counts.count(1)
    moves = sum(any(episode.moved) for episode in found.episodes)
    parts = [f"{_are(common)} in all {total} versions"]
    parts += [f"{_are(len(counts) - common - alone)} in some"] * (common + alone < len(counts))
    parts += [f"{_are(alone)} in one only"] * bool(alone)
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    told = f"; {_are(moves)} moved in some version" * bool(moves)
    opening = f"Of {len(counts)} episode{'s' * (len(counts) > 1)}"
    listed = f"{opening}, {listed}" if common < len(counts) else f"Every episode is in all {total} versions"
    return f"{listed}{told}. {closest_sentence(found)}".strip()


def closest_sentence(found: Versions) -> str:
    """The closest pair, and the version that is furthest from the rest."""
    if len(found.versions) < 3:
        return ""
    best, titles = found.pairs[0], found.versions
    sums = [sum(p.closeness for p in found.pairs if v in (p.a, p.b)) for v in range(len(titles))]
    apart = f"“{titles[sums.index(min(sums))]}” is furthest from the rest"
    if best.closeness - found.pairs[-1].closeness < 0.02:
        return "The versions are all about equally close."
    return f"“{titles[best.a]}” and “{titles[best.b]}” are closest, and {apart}."


def told_by(episode: Episode) -> int:
    """The number of versions that have it."""
    return sum(text is not None for text in episode.texts)


def move_note(found: Versions, episode: Episode, version: int) -> str:
    """Where a version tells an episode that it has moved; empty for any other."""
    if not episode.moved[version] or not (mine := episode.sentences[version]):
        return ""
    spans = (other.sentences[version] for other in found.episodes)
    before = [number for number, span in enumerate(spans, 1) if span and span[1] == mine[0]]
    return f"Moved: told after {before[0]}" if before else "Moved: told first"


def episode_rows(found: Versions) -> list[Row]:
    """The table, for a spreadsheet. A gap is an empty cell."""
    rows: list[Row] = []
    for number, episode in enumerate(found.episodes, 1):
        notes = [(title, move_note(found, episode, v)) for v, title in enumerate(found.versions)]
        rows.append(
            {"No.": number, "Episode": episode.label}
            | dict(zip(_headers(found), episode.texts, strict=True))
            | {"Moves": "; ".join(f"{title}: {note.partition(': ')[2]}" for title, note in notes if note)}
        )
    return rows


def cast_rows(found: Versions) -> list[Row]:
    """A row for each part."""
    return [dict(zip(found.versions, names, strict=True)) for names in found.cast]


def pair_rows(found: Versions) -> list[Row]:
    """Each pair of versions, the closest first."""
    return [
        {
            "Version": found.versions[pair.a],
            "And": found.versions[pair.b],
            "Closeness": f"{pair.closeness:.0%}",
            "In shared episodes": f"{pair.episodes:.0%}",
            "Alike in wording": f"{pair.wording:.0%}",
            "Chance of one plot": "unknown" if pair.verdict == "unknown" else confidence(pair.plot),
        }
        for pair in found.pairs
    ]


def as_text(found: Versions) -> str:
    """The outline of the table, for a terminal."""
    letters = [chr(ord("A") + v) for v in range(len(found.versions))]
    lines = [f"     {' '.join(letters)}   (x told, m moved, - missing)"]
    for number, episode in enumerate(found.episodes, 1):
        marks = (
            "m" if away else "x" if t else "-" for t, away in zip(episode.texts, episode.moved, strict=True)
        )
        lines.append(f"{number:3}. {' '.join(marks)}   {episode.label}")
    titles = (f"{letter}: {title}" for letter, title in zip(letters, found.versions, strict=True))
    cast = [f"  {' | '.join(name or '-' for name in names)}" for names in found.cast]
    parts = [versions_finding(found)], titles, lines, ["Who plays whom:", *cast] if cast else []
    return "\n\n".join(filter(None, map("\n".join, parts)))


def _headers(found: Versions) -> list[str]:
    return [f"“{title}”" if title in ("No.", "Episode", "Moves") else title for title in found.versions]


def _are(count: int) -> str:
    return {0: "none is", 1: "1 is"}.get(count, f"{count} are")
