"""Selecting features, training, evaluating and auditing on users' own labels."""
