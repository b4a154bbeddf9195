"""Sentences, lemmas, names and masks."""
