"""Whatever makes weights. Scoring never imports it."""
