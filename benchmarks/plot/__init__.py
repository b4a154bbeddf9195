"""The plot model's checks. `python -m benchmarks.plot` prints the tables of docs/results.md."""
