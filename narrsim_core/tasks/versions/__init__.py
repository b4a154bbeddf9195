"""Three to twelve versions of one story, lined up."""
