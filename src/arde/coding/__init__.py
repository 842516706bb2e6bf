"""A language model as an editor of the codebook: it proposes problems, and codes reviews."""
