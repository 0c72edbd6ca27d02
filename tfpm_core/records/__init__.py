"""What the stages pass to each other: proteins, rows of predictions, tasks and columns."""
