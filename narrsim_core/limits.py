"""The largest inputs that narrsim accepts."""

STORY_WORDS = 200_000
STORY_CHARACTERS = 20 * STORY_WORDS  # Bounds scripts that are written without spaces.
CORPUS_STORIES = 100_000
UPLOAD_BYTES = 200 * 2**20
ZIP_UNPACKED_BYTES = 2 * 2**30
ZIP_ENTRIES = 150_000
