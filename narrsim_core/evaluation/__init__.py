"""Splits, metrics, resampling, studies, comparisons and searches."""
