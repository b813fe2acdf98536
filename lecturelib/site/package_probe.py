"""Find the exercises that need a package which the site lacks, by checking their solutions."""

import json
import subprocess
import sys
from collections.abc import Collection, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from .in_page import Check

# A lesson's name, its worked code cells, and the index of each exercise's cell.
type ProbeInput = tuple[str, list[str], dict[str, int]]


def find_missing_modules(
    lessons: Sequence[ProbeInput], blocked_modules: Collection[str]
) -> dict[str, str]:
    """Map an exercise's name to the first of `blocked_modules` that its check imports.

    The checks run in a new process, because this one has already imported those modules.
    """
    if not blocked_modules:
        return {}
    command = [sys.executable, "-m", __name__, *blocked_modules]
    result = subprocess.run(
        command, input=json.dumps(lessons), stdout=subprocess.PIPE, text=True, check=True
    )
    module_by_exercise: dict[str, str] = json.loads(result.stdout.splitlines()[-1])
    return module_by_exercise


class _BlockingFinder:
    """Replaces PathFinder, and does not find the modules named on the command line."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return None if name in sys.argv[1:] else PathFinder.find_spec(name, path, target)


def _print_missing_modules() -> None:
    sys.meta_path[sys.meta_path.index(PathFinder)] = _BlockingFinder()
    modules = {
        name: Check(lesson, name, cells, index).run().get("missingModule")
        for lesson, cells, index_by_exercise in json.load(sys.stdin)
        for name, index in index_by_exercise.items()
    }
    print(json.dumps({name: module for name, module in modules.items() if module}))


if __name__ == "__main__":
    _print_missing_modules()
