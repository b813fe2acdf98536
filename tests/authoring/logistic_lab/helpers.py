"""Data for the lab."""

import numpy as np


def load_flowers():
    table = np.loadtxt("flowers.csv", delimiter=",", skiprows=1)
    return table[:, :2], table[:, 2]
