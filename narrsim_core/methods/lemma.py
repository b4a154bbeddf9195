"""`lemma`: TF-IDF over dictionary forms."""

from narrsim_core.methods.lexicon import LemmaLexicon
from narrsim_core.methods.tfidf import Tfidf


class Lemma(Tfidf):
    """The cosine of TF-IDF over lower-cased content lemmas and their bigrams."""

    vocabulary = LemmaLexicon
