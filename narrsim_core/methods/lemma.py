"""`lemma`: TF-IDF over dictionary forms."""

from collections.abc import Iterable

from narrsim_core.methods.base import Method
from narrsim_core.methods.tfidf import Tfidf
from narrsim_core.text.document import View


class Lemma(Tfidf):
    """The cosine of TF-IDF over lower-cased content lemmas and their bigrams."""

    name = "lemma"
    label = "Shared words, in dictionary form"

    @staticmethod
    def units(view: View) -> list[str]:
        return view.document.lemmas(view.mask)

    def rivals(self, present: Iterable[Method]) -> list[str]:
        """Under a mask, the same words with the names left in."""
        return [self.name] if type(self) is Lemma and self.mask != "none" else super().rivals(present)
