"""Makes every file in narrsim_core/plot/data."""
