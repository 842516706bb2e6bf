"""The analyzer, and a run of it over files."""
