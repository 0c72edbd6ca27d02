"""Outside programs and threads."""
