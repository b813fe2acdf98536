"""Manual grading: marking.csv, the marking page, and shares for assistants."""
