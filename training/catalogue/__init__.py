"""Build the default model's catalogue: its own domain profiles, their cut-offs, and the rules."""
