"""Run student code within limits, and evaluate a notebook. No grades are stored here."""
