"""One script for each question, run as `python -m benchmarks.NAME`. Each prints a table of docs/benchmarks.md."""
