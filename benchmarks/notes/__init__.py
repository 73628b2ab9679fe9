"""The evaluation harness for `check notes`. Run `python -m benchmarks.notes --help`."""
