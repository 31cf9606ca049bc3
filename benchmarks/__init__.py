"""Side-by-side measurements. `python -m benchmarks DATA` prints the table in docs/speed.md."""
