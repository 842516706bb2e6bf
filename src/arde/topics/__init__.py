"""Sorting results into the user's topics."""
