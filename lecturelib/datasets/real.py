"""The real tables that ship with the course. docs/data.md gives their credits and changes."""

from pathlib import Path

import numpy as np

from .table import Table

DATA_DIRECTORY = Path(__file__).parent / "tables"


def penguins() -> Table:
    """333 penguins: body mass in grams from three measurements in mm. Also species, island, sex."""
    return _load_table("penguins", "body_mass_g", other_columns=("species", "island", "sex"))


def co2() -> Table:
    """2,225 weekly readings of CO2 at Mauna Loa in ppm, by the date in years. Some are absent."""
    return _load_table("co2", "co2_ppm")


def engel() -> Table:
    """235 Belgian households: food expenditure against income, in francs a year."""
    return _load_table("engel", "food_expenditure")


def rand_health() -> Table:
    """20,190 person-years of the RAND experiment: visits to a doctor, from nine features."""
    return _load_table("rand_health", "visits")


def breast_cancer() -> Table:
    """569 biopsies, 30 features; t = 1 is malignant. Separable when all features are used."""
    return _load_table("breast_cancer", "malignant")


def spam() -> Table:
    """4,601 emails, 57 features; t = 1 is spam. Sorted by label, with duplicate rows."""
    return _load_table("spam", "spam")


def digits() -> Table:
    """1,797 handwritten digits of 8 × 8 pixels, each pixel from 0 to 16."""
    return _load_table("digits", "digit")


def letters() -> Table:
    """20,000 capital letters "A" to "Z", 16 features from 0 to 15, with duplicate rows."""
    return _load_table("letters", "letter")


def bakery_file() -> Path:
    """A small, synthetic CSV file on which to try `read_table`."""
    return DATA_DIRECTORY / "bakery.csv"


def weather_file() -> Path:
    """An uncleaned CSV file: hourly weather at New York's airports, in 2013."""
    return DATA_DIRECTORY / "weather.csv.gz"


def rodents_file() -> Path:
    """An uncleaned CSV file: animals trapped near Portal, Arizona, from 1977 to 1999."""
    return DATA_DIRECTORY / "rodents.csv.gz"


def _load_table(name: str, target: str, other_columns: tuple[str, ...] = ()) -> Table:
    with (DATA_DIRECTORY / f"{name}.npz").open("rb") as file:
        columns = dict(np.load(file))
    return Table(
        columns, [column for column in columns if column not in (target, *other_columns)], target
    )
