"""How alike users' proteins are: alignments, groups of relatives, and nearest labelled hits."""
