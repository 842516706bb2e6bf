"""The position-bias paper's six networks."""
