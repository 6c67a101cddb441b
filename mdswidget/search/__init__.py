"""Ways to find a map: distances in, one state a generation out."""
