"""Model files: the card, the runtime that runs the graph, and the bundled models."""
