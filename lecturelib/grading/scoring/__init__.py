"""From attempts, automatic results and decisions to grades."""
