"""How far a map can be trusted, and why its points lie where they do."""
