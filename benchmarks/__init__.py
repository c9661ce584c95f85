"""Measurements. Run each as `python -m benchmarks.NAME` from the root of a checkout."""
