"""The values, errors and formulas that every other package shares."""
