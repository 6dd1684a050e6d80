"""One module for each explorer. Its `build` puts panels and controls together."""
