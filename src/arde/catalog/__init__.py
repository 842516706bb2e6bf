"""What a model is: its name, its folder, and how each kind is opened."""
