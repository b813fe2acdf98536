"""Seeded generators, small real tables, and readers for a user's own files."""

from .generators import blobs, far_cluster, gate, line, sine, sinusoid, three_in_a_row, two_classes
from .reading import read_dataframe, read_table
from .real import (
    bakery_file,
    breast_cancer,
    co2,
    digits,
    engel,
    letters,
    penguins,
    rand_health,
    rodents_file,
    spam,
    weather_file,
)
from .table import Table, TableWarning

__all__ = [
    "Table", "TableWarning", "bakery_file", "blobs", "breast_cancer", "co2", "digits", "engel",
    "far_cluster", "gate", "letters", "line", "penguins", "rand_health", "read_dataframe",
    "read_table", "rodents_file", "sine", "sinusoid", "spam", "three_in_a_row", "two_classes",
    "weather_file",
]  # fmt: skip
