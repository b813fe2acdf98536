"""Plain `assert` and doctest cells: how they are split into steps, run and compared."""
