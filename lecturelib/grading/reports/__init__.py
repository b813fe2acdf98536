"""The tables and pages that are computed from the grade database."""
