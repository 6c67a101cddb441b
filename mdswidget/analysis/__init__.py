"""How far a map can be trusted, and why its points lie where they do.

`diagnostics`, `explanations` and `segmenting` hold the methods of `Embedding`. Each method imports
the larger modules that it needs, so that making a map does not load them.
"""
