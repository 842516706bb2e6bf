"""Counts and conclusions, as plain functions of records."""
