"""Find the files in an assignment's directory that its cells import, open or link to."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from ..execution.statements import parse_cell
from ..execution.support_files import SupportFiles

CATALOG_FILENAME = "exercises.py"
OUTPUT_NAMES = {"handout", "solutions", "colab", "gradescope.zip"}  # what the commands write
MAX_PATH_LENGTH = 255
PATH_FUNCTION = re.compile(r"(?i)path|dir\b|folder|walk|run_line_magic")  # includes %run
WRITING_FUNCTION = re.compile(r"save\w*|to_\w+|tofile|imsave|imwrite")
WRITE_MODE = re.compile(r"(?:^|mode=)'[wx]")
CODE_SPAN = re.compile(r"(`+).*?\1|\$\$.*?\$\$|\$[^$\n]*\$", re.DOTALL)
LINK_PATTERN = re.compile(
    r"""\]\(\s*(?:<([^>\n]+)>|([^\s)]+))|\b(?:src|href)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s>]+))"""
    r"|^ {0,3}\[[^\]\n]+\]:[ \t]*(\S+)",
    re.MULTILINE,
)
CODE_SPAN_OR_LINK = re.compile(
    f"{CODE_SPAN.pattern}|{LINK_PATTERN.pattern}", re.DOTALL | re.MULTILINE
)


def find_referenced_files(
    source_path: Path,
    code: Iterable[str],
    markdown: Iterable[str],
    names: Iterable[str] = (),
    excluded_names: Set[str] = frozenset(),
) -> SupportFiles:
    """Return data/, `names`, and the files that the cells or the imported modules refer to.

    A reference to one of `excluded_names` is ignored.
    """
    directory, names = source_path.parent, list(names)
    candidates = {link for text in markdown for link in list_local_links(text)}
    pending_code, parsed_paths = list(code), set[str]()
    while True:
        candidates.update(
            name for text in pending_code for name in _list_candidates(text, source_path)
        )
        references = [
            name
            for name in candidates
            if is_shareable(name, source_path)
            and PurePosixPath(name).as_posix() not in excluded_names
        ]
        files = SupportFiles.collect(directory, [*names, *references])
        module_paths = {path for path in files.relative_paths if path.endswith(".py")}
        if module_paths <= parsed_paths:
            return files
        pending_code = [
            (directory / path).read_text("utf-8-sig", "replace")
            for path in module_paths - parsed_paths
        ]
        parsed_paths |= module_paths


def list_local_links(markdown: str) -> Iterator[str]:
    """Yield the relative path of each image and link that is not a URL."""
    for groups in LINK_PATTERN.findall(CODE_SPAN.sub("", markdown)):
        if path := get_local_path("".join(groups)):
            yield path


def get_local_path(target: str) -> str:
    """Return the path of a link's `target`, or "" if it is a URL."""
    with suppress(ValueError):
        parts = urlsplit(target)
        if not (parts.scheme or parts.netloc):
            return unquote(parts.path)
    return ""


def replace_link_targets(markdown: str, convert_target: Callable[[str], str]) -> str:
    """Apply `convert_target` to the target of each image and link outside code and math."""

    def replace_match(match: re.Match[str]) -> str:
        index = match.lastindex or 0
        if index <= CODE_SPAN.groups:
            return match[0]
        start, end = match.span(index)
        prefix, suffix = markdown[match.start() : start], markdown[end : match.end()]
        return prefix + convert_target(match[index]) + suffix

    return CODE_SPAN_OR_LINK.sub(replace_match, markdown)


def contains_filename(text: str, filename: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(filename)}(?![\w-])", text))


def list_imported_modules(code: str) -> set[str]:
    statements = parse_cell(code) or ()
    return {module for statement in statements for module in statement.imported_modules}


def is_shareable(name: str, source_path: Path) -> bool:
    """Whether `name` is inside the directory, and is no source, output or hidden file."""
    if len(name.encode(errors="replace")) > MAX_PATH_LENGTH or not name.isprintable():
        return False
    parts = PurePosixPath(name.casefold()).parts  # macOS and Windows ignore the case
    source_names = {f"{source_path.stem}{suffix}".casefold() for suffix in (".py", ".ipynb")}
    return (
        bool(parts)
        and parts[0] not in {"/", CATALOG_FILENAME, *OUTPUT_NAMES, *source_names}
        and not any(part.startswith(".") or "\\" in part for part in parts)
    )


def list_written_files(code: Iterable[str]) -> set[str]:
    """The files that `code` appears to write. After a run of the source, they hold answers."""
    names = set()
    for node in (node for text in code for node in _iterate_nodes(text)):
        match node:
            case ast.Call(function, [ast.Constant(str(name)), *others], keywords):
                mode = " ".join(map(ast.unparse, [*others[:1], *keywords]))
                function_name = ast.unparse(function).rpartition(".")[2]
                is_open_for_writing = function_name == "open" and WRITE_MODE.search(mode)
                if is_open_for_writing or WRITING_FUNCTION.fullmatch(function_name):
                    names.add(PurePosixPath(name).as_posix())
    return names


def _list_candidates(code: str, source_path: Path) -> Iterator[str]:
    """Yield the paths that an import could load, and the strings that could be paths.

    A plain word such as "marks" may be a column, so it names a directory only in a path function.
    """
    for module in list_imported_modules(code):
        package = module.partition(".")[0]
        yield from (f"{package}.py", package)
    for node in _iterate_nodes(code):
        match node:
            case ast.Call(function, arguments) if PATH_FUNCTION.search(ast.unparse(function)):
                literals = (entry.value for entry in arguments if isinstance(entry, ast.Constant))
                yield from (word for text in literals for word in [str(text), *str(text).split()])
            case ast.Constant(str(text)) if "/" in text:
                yield text.partition("*")[0].rpartition("/")[0] if "*" in text else text
            case ast.Constant(str(text)) if is_shareable(text, source_path):
                if (source_path.parent / text).is_file():
                    yield text


def _iterate_nodes(code: str) -> Iterator[ast.AST]:
    for statement in parse_cell(code) or ():
        yield from ast.walk(statement.node)
