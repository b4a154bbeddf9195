"""The stories of a corpus that are tellings of one story, found without labels."""
