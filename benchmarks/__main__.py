"""python -m benchmarks [SECTION...] [--seed N]"""

import secrets
import warnings
from importlib import import_module

import click
import numpy as np

SECTIONS = (
    "fits",
    "square_fits",
    "random_fits",
    "experiments",
    "memory",
    "explorers",
    "interactive",
    "practice",
    "grading",
    "marking",
    "similar",
    "tables",
    "installing",
    "web",
)


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--seed", type=int, help="Repeat a run's shapes and data. Default: fresh ones.")
def main(sections: tuple[str, ...], seed: int | None) -> None:
    seed = secrets.randbits(20) if seed is None else seed
    print(f"seed {seed}")
    warnings.simplefilter("ignore")  # peers warn at the loose tolerances that are tried first
    for name in sections or SECTIONS:
        print(f"\n## {name}\n", flush=True)
        import_module(f"benchmarks.{name}").run(np.random.default_rng(seed))


main()
