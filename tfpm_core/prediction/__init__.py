"""The `predict` stage, and `split` and `merge`, which spread it over separate jobs."""
