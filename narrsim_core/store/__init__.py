"""The disk cache, the user's own data, and background jobs."""
