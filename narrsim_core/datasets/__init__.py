"""Readers, downloads and the demo corpus: files in, `Corpus` and `Triple` out."""
