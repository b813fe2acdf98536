"""Select the cells to run: all except optional cells that cannot affect any answer.

A cell can affect later code in three ways, and each has a rule.

1. Through a variable. A cell is assumed to rebind, mutate and alias every global variable that it
   mentions, in its functions too. It runs if a later cell that runs, or an answer, mentions one.
2. Through the state of the process: modules, files, settings and seeded random generators. Such a
   cell always runs, and so does every cell that shares a variable with it.
3. By reflection, which hides the names involved. If any cell may use it, every cell runs. A magic
   or an import of a package that is not listed here counts as reflection.
"""

import ast
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from .statements import Statement, parse_cell
from .worker.lazy_imports import match_deferrable_import

# These reach neither the notebook's variables nor shared state, except by the names listed below.
KNOWN_PACKAGES = {
    *("lecturelib", "numpy", "scipy", "pandas", "matplotlib", "sklearn", "seaborn", "tqdm"),
    *("__future__", "collections", "contextlib", "copy", "csv", "dataclasses", "fractions"),
    *("functools", "io", "itertools", "json", "math", "numbers", "operator", "pathlib", "random"),
    *("re", "statistics", "importlib", "textwrap", "time", "timeit", "typing", "warnings"),
}
REFLECTIVE_GLOBAL = re.compile(
    r"exec|eval|globals|locals|vars|dir|get_ipython|__import__|__builtins__|In|Out"
    r"|_{1,3}|_i{1,3}|_i?\d+|_[io]h"
)
REFLECTIVE_ATTRIBUTE = re.compile(
    r"eval|query|reload|\w+_module|f_\w+als|__(?!(init|call|name|version)__)\w+__"
)
STATEFUL_GLOBALS = {"open", "getattr", "setattr", "delattr"}
STATEFUL_ATTRIBUTE = re.compile(
    r"seed|set_?state|seterr\w*|set_(printoptions|option|config|theme)|rc|rcParams|use"
    r"|simplefilter|\w+warnings|open|save\w*|write\w*|dump|tofile|to_(csv|excel|json|pickle)"
    r"|memmap|touch|mkdir|unlink|rename"
)
# The users of the global random generators, which matter only in a notebook that seeds one.
SEEDING_ATTRIBUTES = {"seed", "set_state", "setstate"}
RANDOM_ATTRIBUTES = {"random", "sample", "rvs"}
RANDOM_PACKAGES = {"random", "scipy", "sklearn", "seaborn"}
SIDE_EFFECT_FREE_MAGIC = re.compile(
    r"get_ipython\(\)\.(system\(|run_line_magic\('(matplotlib|pinfo|pip)')"
)


@dataclass
class CellSummary:
    mentioned_names: set[str] = field(default_factory=set)
    assigned_names: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    # Each name that an import binds, with the components of its dotted path.
    imports: list[tuple[str, list[str]]] = field(default_factory=list)
    is_reflective: bool = False
    is_stateful: bool = False


def select_cells(
    sources: Sequence[str], optional_indexes: Collection[int], answer_names: Collection[str]
) -> list[int]:
    """Return the indexes of the cells to run. Only those in `optional_indexes` may be omitted."""
    cells = list(map(_summarize_cell, sources))
    imports = [entry for cell in cells for entry in cell.imports]
    attributes = {attribute for cell in cells for attribute in cell.attributes}
    has_star_import = any(name == "*" for name, _ in imports)
    if has_star_import:  # Any global name may then be a module's attribute.
        attributes.update(*(cell.mentioned_names - cell.assigned_names for cell in cells))
    is_seeded = not SEEDING_ATTRIBUTES.isdisjoint(attributes)
    if any(cell.is_reflective for cell in cells) or (is_seeded and has_star_import):
        return list(range(len(cells)))

    random_identifiers = RANDOM_ATTRIBUTES | RANDOM_PACKAGES if is_seeded else set()
    stateful_names = STATEFUL_GLOBALS | {
        name
        for name, path in imports
        if STATEFUL_ATTRIBUTE.fullmatch(path[-1]) or random_identifiers.intersection(path)
    }
    if has_star_import:
        stateful_names.update(filter(STATEFUL_ATTRIBUTE.fullmatch, attributes))
    variables = set(answer_names).union(*(cell.assigned_names for cell in cells))

    # A variable's horizon is the index of the last cell for which its value may matter.
    end = len(cells)
    horizons = dict.fromkeys(variables, -1) | dict.fromkeys(answer_names, end)
    horizon_by_index = {}  # cell index -> the horizon that the cell gives to its variables
    for index, cell in enumerate(cells):
        if (
            cell.is_stateful
            or cell.mentioned_names & stateful_names
            or cell.attributes & random_identifiers
        ):
            horizon_by_index[index] = end
        elif cell.imports or index not in optional_indexes:
            horizon_by_index[index] = index
    return _propagate_horizons(
        [cell.mentioned_names & variables for cell in cells], horizons, horizon_by_index
    )


def find_required_modules(sources: Sequence[str]) -> set[str]:
    """Return the modules that the cells import, except deferrable ones that no cell mentions."""
    mentioned_names = {name for text in sources for name in _summarize_cell(text).mentioned_names}
    modules: set[str] = set()
    for source in sources:
        for statement in parse_cell(source) or ():
            binding = match_deferrable_import(statement.node)
            if binding is None or binding[0] in mentioned_names:
                modules |= statement.imported_modules
    return modules


def _propagate_horizons(
    cell_variables: list[set[str]], horizons: dict[str, int], horizon_by_index: dict[int, int]
) -> list[int]:
    """Add each cell that mentions a variable before its horizon, until nothing changes."""
    users: dict[str, list[int]] = {name: [] for name in horizons}
    for index, names in enumerate(cell_variables):
        for name in names:
            users[name].append(index)
    selected_indexes, stack = set(horizon_by_index), list(range(len(cell_variables)))
    while stack:
        names = cell_variables[index := stack.pop()]
        horizon = max([horizon_by_index.get(index, -1), *(horizons[name] for name in names)])
        if horizon >= index:
            selected_indexes.add(index)
            for name in [name for name in names if horizons[name] < horizon]:
                horizons[name] = horizon
                stack += users[name]
    return sorted(selected_indexes)


@lru_cache(maxsize=2048)
def _summarize_cell(source: str) -> CellSummary:
    statements = parse_cell(source)
    # IPython reads a one-line cell such as `run script` as a magic.
    cell = CellSummary(is_reflective=statements is None and "\n" not in source.strip())
    for statement in statements or ():
        if SIDE_EFFECT_FREE_MAGIC.match(statement.source):
            cell.is_stateful = True
        else:
            _add_statement(cell, statement)
    cell.is_stateful |= any(map(STATEFUL_ATTRIBUTE.fullmatch, cell.attributes))
    cell.is_reflective |= any(map(REFLECTIVE_ATTRIBUTE.fullmatch, cell.attributes))
    cell.is_reflective |= any(
        path[0] not in KNOWN_PACKAGES or REFLECTIVE_ATTRIBUTE.fullmatch(path[-1])
        for _, path in cell.imports
    )
    cell.attributes.update(path[-1] for _, path in cell.imports if path[-1] in SEEDING_ATTRIBUTES)

    return cell


def _add_statement(cell: CellSummary, statement: Statement) -> None:
    if statement.kind != "import":
        cell.assigned_names |= statement.bound_names
        cell.mentioned_names |= statement.bound_names
    match statement.node:
        case ast.FunctionDef(decorator_list=[ast.Name("put_to_work")]):
            cell.mentioned_names.add("put_to_work")
            return  # A session never calls the body, and a kernel calls it on copies.
    cell.mentioned_names |= statement.used_names
    cell.is_reflective |= any(map(REFLECTIVE_GLOBAL.fullmatch, statement.used_names))
    local_generators = set()  # The `np.random` of np.random.default_rng is not the global one.
    for node in ast.walk(statement.node):
        match node:
            case ast.Global(names):
                cell.assigned_names.update(names)
                cell.mentioned_names.update(names)
            case ast.Name(name, ast.Del()):
                cell.assigned_names.add(name)
                cell.mentioned_names.add(name)
            case ast.Attribute(value, "default_rng"):
                local_generators.add(value)
            case ast.Attribute(value, attribute, context) if node not in local_generators:
                cell.attributes.add(attribute)
                is_own = isinstance(value, ast.Name) and value.id == "self"
                cell.is_stateful |= not (isinstance(context, ast.Load) or is_own)
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                parent = (node.module or ".").split(".") if isinstance(node, ast.ImportFrom) else []
                for alias in aliases:
                    path = alias.name.split(".")
                    cell.imports.append((alias.asname or path[0], parent + path))
