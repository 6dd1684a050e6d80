"""A made-up class, for `descentlab demo`, the tests and the benchmarks."""
