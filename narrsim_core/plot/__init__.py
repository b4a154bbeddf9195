"""Is it the same plot, or only the same setting? docs/plot.md has the method and its model card."""
