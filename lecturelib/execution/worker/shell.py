"""A session that runs cells in IPython, as a kernel does, with no display and no shell commands."""

import ast
import asyncio
import re
import selectors
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ..backends.in_process import InProcessSession
from ..limits import Limits
from .lazy_imports import defer_import

# Every magic, shell command, help request and autocall contains a match.
ESCAPE_CHARACTER = re.compile(r"[%?]|!(?!=)|^[^\S\n]*[!,;/]", re.MULTILINE)


class EscapeTransformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        """Tokenizing is slow, and it changes nothing in a cell without ESCAPE_CHARACTER."""
        manager: Any = super()
        return (
            manager.do_token_transforms(lines) if ESCAPE_CHARACTER.search("".join(lines)) else lines
        )


class HeadlessShell(InteractiveShell):
    session: "ShellSession"

    def should_run_async(self, raw_cell: str, **keywords: Any) -> bool:
        """IPython compiles the cell to decide this, which is needless without these keywords."""
        has_keyword = "await" in raw_cell or "async" in raw_cell
        return has_keyword and super().should_run_async(raw_cell, **keywords)

    def transform_ast(self, node: ast.Module) -> Any:
        """With an entry in `ast_transformers`, IPython would also traverse the whole tree."""
        shell: Any = super()
        return shell.transform_ast(self.session.visit(node))

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """IPython calls this for each top-level statement. True ends the cell."""
        index = self.session.begin_statement()
        if index in self.session.options.skipped_statements:
            return False
        try:
            value = eval(code_obj, self.user_global_ns, self.user_ns)
            if async_:
                await value
        except BaseException as error:
            return self.session.record_error(index, error)
        return False

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def showtraceback(self, *args: Any, **keywords: Any) -> None:
        pass

    def showsyntaxerror(self, *args: Any, **keywords: Any) -> None:
        pass

    def system(self, command: str) -> None:
        pass


class ShellSession(InProcessSession):
    """It replaces `__main__` and installs the stubs process-wide, so only a worker creates one."""

    def __init__(self) -> None:
        with tempfile.TemporaryDirectory() as profile_directory:
            config = Config(HistoryManager={"enabled": False})
            shell_class: Any = HeadlessShell  # The annotations of its traits are incomplete.
            self.shell = shell_class.instance(config=config, ipython_dir=profile_directory)
        self.shell.session = self
        transformer_class: Any = EscapeTransformer
        self.shell.input_transformer_manager = transformer_class()
        self.shell.display_formatter.active_types = ["text/plain"]
        self.shell.display_formatter.ipython_display_formatter.enabled = False
        self._statement_index = -1
        self._on_statement: Callable[[int], None] = lambda index: None
        super().__init__(Limits())

    def start(self, limits: Limits, on_statement: Callable[[int], None]) -> None:
        """Prepare this process. Call it before confinement, which denies the loop's socket pair."""
        self.limits, self._on_statement = limits, on_statement
        event_loop = asyncio.SelectorEventLoop(selectors.SelectSelector())
        asyncio.set_event_loop(event_loop)
        self.shell.loop_runner = event_loop.run_until_complete  # for top-level await
        sys.path.insert(0, "")  # A kernel imports from the notebook's directory.

    def begin_statement(self) -> int:
        self._statement_index += 1
        self._on_statement(self._statement_index)
        return self._statement_index

    def visit(self, cell: ast.Module) -> ast.Module:
        cell.body = list(map(defer_import, cell.body))
        return super().visit(cell)

    def _create_namespace(self) -> dict[str, Any]:
        sys.meta_path.insert(0, self.importer)
        namespace: dict[str, Any] = self.shell.user_ns
        return namespace

    def _execute_cell(self, source: str) -> None:
        self._statement_index = -1
        if error := self.shell.run_cell(source, store_history=True).error_before_exec:
            self.record_error(self._statement_index + 1, error)


def preload_modules(names: Iterable[str]) -> bool:
    """Import the installed modules among `names`, and return whether any was new."""
    module_count = len(sys.modules)
    for name in names:
        with suppress(ImportError):
            import_module(name)
    return len(sys.modules) > module_count
