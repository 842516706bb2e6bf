"""The HTTP service behind `arde serve`."""
