"""Distances between rows, and how well a map keeps them."""
