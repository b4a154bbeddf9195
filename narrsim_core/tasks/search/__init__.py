"""Where have I heard this before? The nearest stories, their passages, and a map."""
