"""Shared utilities: validation, class labels, column names, warnings, formatting and files."""
