"""Metrics and resampling: arrays in, arrays out."""
