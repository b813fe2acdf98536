"""The checks around a fit: its components beforehand, and its convergence afterward."""
