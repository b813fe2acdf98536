"""The facts of a marks directory, and how they are stored."""
