"""The commands that `cli` puts together. Each imports its heavy parts only when it runs."""
