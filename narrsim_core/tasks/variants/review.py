"""The user's decisions on groups. As cells of the corpus, they are kept, exported and undone with it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from narrsim_core.errors import InputError
from narrsim_core.stories import Corpus, fold
from narrsim_core.tasks.variants.run import Group

Cells = dict[str, dict[str, str | None]]  # By id and column, as `edits.set_cells` takes them.

_BETWEEN = "; "


@dataclass(frozen=True)
class Review:
    """`label` is the column that names a story's group. `apart` lists the ids that it was parted from."""

    corpus: Corpus
    label: str = "family"
    apart: str = "not one story with"

    @classmethod
    def of(cls, corpus: Corpus, method: str) -> "Review":
        """Stories that share a setting are no family, so their groups have columns of their own."""
        return cls(corpus, "setting group", "not one setting with") if method == "setting" else cls(corpus)

    def label_of(self, story_id: str) -> str:
        """A story's label, or ""."""
        return self.corpus.story(story_id).cell(self.label)

    def undecided(self, group: Group) -> list[str]:
        """The members that the user has neither put with nor parted from some other member."""
        labels = {one: self.label_of(one) for one in group.members}
        return [
            one
            for one in group.members
            if any(
                other != one and not (labels[one] and labels[other]) and not self._parted(one, other)
                for other in group.members
            )
        ]

    def status(self, group: Group) -> str:
        """To review, accepted, split or rejected."""
        if self.undecided(group):
            return "to review"
        largest = max(Counter(filter(None, map(self.label_of, group.members))).values(), default=0)
        return "accepted" if largest == len(group.members) else "split" if largest > 1 else "rejected"

    def name(self, members: Sequence[str], taken: Sequence[str] = ()) -> str:
        """Their commonest label, or else the first one's title, numbered if that is a label already."""
        if labels := Counter(filter(None, map(self.label_of, members))):
            return labels.most_common(1)[0][0]
        used = {fold(name) for name in (*taken, *(story.cell(self.label) for story in self.corpus.stories))}
        title = self.corpus.story(members[0]).title
        return next(name for n in count(1) if fold(name := title + f" ({n})" * (n > 1)) not in used)

    def accept(self, chosen: Sequence[str], left_out: Sequence[str], name: str) -> Cells:
        """Label the chosen stories, and part them from those left out, which lose that label."""
        if len(chosen) < 2:
            raise InputError("Tick at least two stories, or reject the group.")
        if not name.strip():
            raise InputError("Give the group a name.")
        cells: Cells = {one: {self.label: name} | self._parting(one, left_out, chosen) for one in chosen}
        for one in left_out:
            dropped = {self.label: None} if self.label_of(one) == name.strip() else {}
            cells[one] = self._parting(one, chosen) | dropped
        return cells

    def accept_sure(self, groups: Sequence[Group]) -> Cells:
        """Accept each group that has no doubtful member, and of which nothing has been decided."""
        cells: Cells = {}
        names: list[str] = []
        for group in self.sure(groups):
            names.append(self.name(group.members, names))
            cells |= self.accept(group.members, [], names[-1])
        return cells

    def sure(self, groups: Sequence[Group]) -> list[Group]:
        """The groups that `accept_sure` would accept."""
        return [
            group
            for group in groups
            if not group.doubtful
            and self.undecided(group)
            and len({*filter(None, map(self.label_of, group.members))}) < 2
            and not any(self._parted(one, other) for one in group.members for other in group.members)
        ]

    def reject(self, members: Sequence[str]) -> Cells:
        """Part these from one another. Those that already share a label stay together."""
        labels = {one: self.label_of(one) or object() for one in members}
        return {one: self._parting(one, [o for o in members if labels[o] != labels[one]]) for one in members}

    def reopen(self, members: Sequence[str]) -> Cells:
        """Take back all that was decided of these, their labels included."""
        return {one: {self.label: None} | self._parting(one, [], members) for one in members}

    def _parted(self, one: str, other: str) -> bool:
        cell = self.corpus.story(one).cell(self.apart)
        return bool(cell) and f"{_BETWEEN}{other}{_BETWEEN}" in f"{_BETWEEN}{cell}{_BETWEEN}"

    def _parting(self, one: str, more: Sequence[str], fewer: Sequence[str] = ()) -> dict[str, str | None]:
        cell = f"{_BETWEEN}{self.corpus.story(one).cell(self.apart)}{_BETWEEN}"
        for other in fewer:
            cell = cell.replace(f"{_BETWEEN}{other}{_BETWEEN}", _BETWEEN)
        ids = [*cell.split(_BETWEEN), *(other for other in more if not self._parted(one, other))]
        return {self.apart: _BETWEEN.join(filter(None, ids))}
