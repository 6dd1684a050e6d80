"""A Gradescope autograder: `pack` makes the zip, and `run` is what runs inside it."""
