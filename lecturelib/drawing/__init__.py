"""Plotting infrastructure: the shared style, static pictures and interactive explorers."""
