"""The two papers' experiments: grids, a runner, published figures, tables and plots."""
