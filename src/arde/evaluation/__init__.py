"""Metrics, slices and the choice of λ."""
