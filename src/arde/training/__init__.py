"""One training loop for every model, its augmentation, and the export."""
