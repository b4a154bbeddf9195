"""The reading by capitals alone. It serves other languages and `narrsim-lens-1`, so it must not change."""
