"""Prepare a database to search, and find the one that `--database` names."""
