"""The exercises, one module for each lesson. Each lists its own in `EXERCISES`."""
