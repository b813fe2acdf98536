"""Convert the entries of `forbids=` to the dotted names at which the code is defined today."""

import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

FITTING = tuple(
    f"lecturelib.{name}"
    for name in ("model", "objective", "solvers", "optimizers", "experiments", "sklearn")
)
ALWAYS_FORBIDDEN_NAMES = ("lecturelib.exercises", "lecturelib.figures", "lecturelib.checking")

PACKAGE_DIRECTORY = Path(__file__).parent.parent
# Top-level modules of releases 0.1.0 and 0.2.0, which stored handouts and assignments may name.
MOVED_MODULES = {
    "support": "_utils",
    "running": "execution",
    "parts": "_fit_checks.components",
    "convergence": "_fit_checks.convergence",
    "inputs": "_utils.validation",
    "printing": "_utils.formatting",
    **{name: f"_utils.{name}" for name in ("files", "labels", "sheets")},
}
# Names inside these packages may change in any release.
INTERNAL_PACKAGES = ("_fit_checks", "_utils", "execution", "solvers")


def is_library_name(dotted_name: str) -> bool:
    return f"{dotted_name}.".startswith("lecturelib.")


def get_dotted_name(target: Any) -> str:
    """The name under which calls to `target` (a string, module, class or function) are detected."""
    if isinstance(target, str):
        return _resolve_library_name(target) if target.startswith("lecturelib.") else target
    if isinstance(target, ModuleType):
        return target.__name__
    module = getattr(target, "__module__", "")
    name = getattr(target, "__qualname__", target.__name__)
    if not is_library_name(module):  # the public name is more stable, and a ufunc has no other
        exporters = [
            exporter
            for exporter, loaded_module in list(sys.modules.items())
            if (namespace := getattr(loaded_module, "__dict__", {})).get(name) is target
            and name in namespace.get("__all__", ())
        ]
        module = min(
            exporters,
            key=lambda exporter: (not module.startswith(exporter), len(exporter)),
            default=module,
        )
    return f"{module}.{name}"


def _resolve_library_name(dotted_name: str) -> str:
    """Follow moves and renames, so that neither lifts a stored ban.

    A function or class is looked up in its module, then among the library's public names. A name
    that no longer exists in an internal package is replaced by its closest existing module.
    """
    _, top_level_name, *attribute_names = dotted_name.split(".")
    parts = [*MOVED_MODULES.get(top_level_name, top_level_name).split("."), *attribute_names]
    depth = max(count for count in range(len(parts) + 1) if _is_module(parts[:count]))
    module = ".".join(["lecturelib", *parts[:depth]])
    if depth == len(parts):
        return module
    for namespace, name in [(module, parts[depth]), ("lecturelib", parts[-1])]:
        with suppress(ImportError, AttributeError):
            target = getattr(import_module(namespace), name)
            if is_library_name(target.__module__):
                members = parts[depth + 1 :] if namespace == module else []
                return ".".join([target.__module__, target.__qualname__, *members])
    return module if parts[0] in INTERNAL_PACKAGES else dotted_name


def _is_module(parts: list[str]) -> bool:
    """Tested without importing: `lecturelib.sklearn` needs a package that may be missing."""
    path = PACKAGE_DIRECTORY.joinpath(*parts)
    return Path(f"{path}.py").is_file() or (path / "__init__.py").is_file()
