"""Methods fitted on a corpus, and the scales that their scores are read against."""
