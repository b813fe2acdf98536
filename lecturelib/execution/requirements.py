"""The pip requirements that reproduce the grader's packages in another environment."""

import re
from collections.abc import Iterable
from importlib.metadata import packages_distributions, requires, version

UNUSED_DEPENDENCIES = {"jupyterlab", "nbclient", "nbval", "pytest", "tornado"}


def list_requirements(modules: Iterable[str]) -> list[str]:
    """Return lines that pin the grader's dependencies and the distributions of `modules`."""
    requirement_lines = (line for line in requires("lecturelib") or [] if "extra ==" not in line)
    names = {re.split(r"[^\w.-]", line)[0] for line in requirement_lines} - UNUSED_DEPENDENCIES
    if top_level_names := {module.partition(".")[0] for module in modules}:
        distributions = packages_distributions()
        names.update(*(distributions.get(name, []) for name in top_level_names))
    # An index has no local versions, such as 2.9.0+cpu.
    return [
        f"{name}=={version(name).partition('+')[0]}\n"
        for name in sorted(names - {"lecturelib"} | {"ipython"})
    ]
