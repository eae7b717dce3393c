"""Benchmarks, and checks at full size."""
