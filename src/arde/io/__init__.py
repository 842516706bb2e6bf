"""Review tables in, results out, labelled data and model folders."""
