"""A result in; words, a picture or a file out."""
