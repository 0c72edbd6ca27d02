"""Build an archive from profile files that users already have."""
