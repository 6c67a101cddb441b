"""Pictures of a map: colours, Altair specifications and the notebook display."""
