"""Serve the marking page on the loopback interface, to whoever has its token."""

import asyncio
import json
import secrets
import sqlite3
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from tornado import httpserver, netutil, web

from ...errors import LecturelibError
from ..migrations import needs_migration, open_database
from ..reports.templating import get_template
from ..storage.database import DATABASE_FILENAME
from ..storage.decisions import get_login_name
from ..storage.directory import GRADE_TABLES
from ..transaction import refresh_directory
from .session import GradingSession, ViewState
from .shares import read_share
from .sheet import MarkingSheet
from .view import render_view

LOOPBACK_ADDRESS = "127.0.0.1"
MAX_REQUEST_BYTES = 2**20
READ_ACTIONS = ("move_to", "find_student")  # methods of GradingSession
WRITE_ACTIONS = (
    "set_points", "set_comment", "toggle_rubric_item", "confirm_grade", "set_rubric_item",
    "undo_action",
)  # fmt: skip
USER_ERRORS = (LecturelibError, OSError, sqlite3.Error)


def serve_marking_page(
    path: Path, author: str | None, port: int, opens_browser: bool, echo: Callable[[str], None]
) -> None:
    """Serve until Ctrl-C. The generated files of a marks directory are then rewritten."""
    if path.is_file():
        with closing(read_share(path)) as share:
            author = author or share.get_setting("assistant")
    elif needs_migration(path) or _has_sheet_edits(path):
        echo("\n".join(refresh_directory(path)))
    session = GradingSession(path, author or get_login_name())
    with session.open_request():
        session.find_answers(ViewState())
    with suppress(KeyboardInterrupt):
        asyncio.run(_bind_server(session, port, opens_browser, echo))
    if not session.directory:
        echo(f"Your marks are in {path}. Send that file back.")
    elif not (path / GRADE_TABLES[0]).exists():
        echo("\n".join(refresh_directory(path)))


def _has_sheet_edits(directory: Path) -> bool:
    with closing(open_database(sqlite3.connect(directory / DATABASE_FILENAME))) as database:
        return MarkingSheet(directory).has_edits(database)


async def _bind_server(
    session: GradingSession, port: int, opens_browser: bool, echo: Callable[[str], None]
) -> None:
    # Other users can read the browser's command line, so the ticket in it works only once.
    token, launch_tokens = secrets.token_urlsafe(24), [secrets.token_urlsafe(24)]
    application = web.Application(
        [("/", PageHandler)],
        session=session,
        token=token,
        tickets=launch_tokens,
        log_function=lambda request: None,
    )
    sockets = netutil.bind_sockets(port, LOOPBACK_ADDRESS)
    httpserver.HTTPServer(application, max_body_size=MAX_REQUEST_BYTES).add_sockets(sockets)
    url = f"http://{LOOPBACK_ADDRESS}:{sockets[0].getsockname()[1]}/"
    echo(
        f"Marking as {session.author} at {url}?token={token}\nPress Ctrl-C when you have finished."
    )
    if opens_browser:
        webbrowser.open(f"{url}?ticket={launch_tokens[0]}")
    await asyncio.Event().wait()


class PageHandler(web.RequestHandler):
    def prepare(self) -> None:
        token, launch_tokens = self.settings["token"], self.settings["tickets"]
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        if launch_tokens and self._has_secret("ticket", launch_tokens[0]):
            launch_tokens.clear()
            self.redirect(f"/?token={token}")
        elif not self._has_secret("token", token):
            self.set_status(403)
            self.finish("Open the address that `lecturelib mark` printed.")

    def get(self) -> None:
        nonce = secrets.token_urlsafe()
        self.set_header(
            "Content-Security-Policy",
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; "
            "img-src data:; font-src data:; connect-src 'self'; frame-ancestors 'none'; "
            "form-action 'none'",
        )
        author = self.settings["session"].author
        self.write(get_template("marking.html").render(nonce=nonce, author=author))

    def post(self) -> None:
        session, request = self.settings["session"], json.loads(self.request.body)
        state, action, error_message = ViewState(**request["view"]), request["action"], ""
        if action not in (*READ_ACTIONS, *WRITE_ACTIONS):
            raise web.HTTPError(400)
        try:
            with session.open_request(is_write=action in WRITE_ACTIONS):
                state = getattr(session, action)(state, *request["parameters"])
        except USER_ERRORS as error:
            error_message = str(error)
        try:
            with session.open_request():
                self.write(
                    render_view(session, state, request["showsNames"]) | {"error": error_message}
                )
        except USER_ERRORS as error:
            self.write({"error": str(error)})

    def _has_secret(self, name: str, secret: str) -> bool:
        return secrets.compare_digest(self.get_query_argument(name, "").encode(), secret.encode())
