"""Fixed-length descriptions of proteins, from their sequences or profiles."""
