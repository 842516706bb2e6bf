"""The codebook, and the stages from findings to their codes: embed, propose, name, assign."""
