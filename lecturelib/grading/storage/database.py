"""The grade database: one SQLite file of facts, from which all other files are computed.

Submissions, assignments, rosters and decisions are only ever added. Results are a cache, so that
unchanged files are not evaluated again. Open a database with `migrations.open_database`.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from typing import Any
from zoneinfo import ZoneInfo

from .decisions import Decision
from .digests import hash_bytes
from .results import AnswerDetails, ItemMetadata, Result
from .rosters import Roster
from .submissions import Submission

DATABASE_FILENAME = "marks.sqlite"
FORMAT_VERSION = 3
MIN_CHUNK_BYTES = 4096  # a longer JSON string, such as an image in every notebook, is stored once
MAX_CHUNKED_STRING_COUNT = 10**6
TABLE_SCHEMAS = {
    "settings": "name TEXT PRIMARY KEY, value TEXT",
    "chunks": "digest TEXT PRIMARY KEY, data BLOB",
    "blobs": "digest TEXT PRIMARY KEY, chunks TEXT, data BLOB",
    "file_signatures": "signature TEXT PRIMARY KEY, digest TEXT",
    "submissions": "submission TEXT UNIQUE",
    "assignments": "name TEXT, files TEXT",
    "rosters": "notebook TEXT, roster TEXT",
    "results": "digest TEXT PRIMARY KEY, result TEXT",
    "decisions": "id TEXT PRIMARY KEY, decision TEXT",
    "student_aliases": "alias_id TEXT, student_id TEXT, UNIQUE (alias_id, student_id)",
    "answer_aliases": "digest TEXT, former_digest TEXT, UNIQUE (digest, former_digest)",
    "sheet_rows": "id TEXT PRIMARY KEY, row TEXT",
}


class GradeDatabase:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def create_tables(self) -> None:
        for name, columns in TABLE_SCHEMAS.items():
            self.connection.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
        self.connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def close(self) -> None:
        self.connection.close()

    def commit(self) -> None:
        self.connection.commit()

    def get_setting(self, name: str, default: Any = None) -> Any:
        text = self._query_value("SELECT value FROM settings WHERE name = ?", name)
        return default if text is None else json.loads(text)

    def set_setting(self, name: str, value: Any) -> None:
        if self.get_setting(name) != value:
            self._write_row("REPLACE", "settings", name, json.dumps(value))

    def get_time_zone(self) -> ZoneInfo:
        """The zone of every time that was given with no UTC offset."""
        return ZoneInfo(self.get_setting("time_zone", "UTC"))

    def add_blob(self, data: bytes) -> str:
        """Store `data` compressed, and return its digest."""
        digest = hash_bytes(data)
        if self.has_blob(digest):
            return digest
        strings = data.split(b'"') if data.count(b'"') < MAX_CHUNKED_STRING_COUNT else [data]
        chunks = {}
        for index, string in enumerate(strings):
            if len(string) >= MIN_CHUNK_BYTES:
                chunks[index], strings[index] = hash_bytes(string), b""
                if not self._query_value("SELECT 1 FROM chunks WHERE digest = ?", chunks[index]):
                    self._write_row("INSERT", "chunks", chunks[index], zlib.compress(string, 1))
        remainder = zlib.compress(b'"'.join(strings), 1)
        self._write_row("INSERT", "blobs", digest, json.dumps(chunks), remainder)
        return digest

    def has_blob(self, digest: str) -> bool:
        return bool(self._query_value("SELECT 1 FROM blobs WHERE digest = ?", digest))

    def get_blob(self, digest: str) -> bytes:
        query = "SELECT chunks, data FROM blobs WHERE digest = ?"
        chunks, remainder = self.connection.execute(query, (digest,)).fetchone()
        strings = zlib.decompress(remainder).split(b'"')
        for index, chunk_digest in json.loads(chunks).items():
            chunk = self._query_value("SELECT data FROM chunks WHERE digest = ?", chunk_digest)
            strings[int(index)] = zlib.decompress(chunk)
        return b'"'.join(strings)

    def find_digest(self, signature: str) -> str | None:
        """The digest of a file that was read before, so that it need not be read again."""
        query = "SELECT digest FROM file_signatures WHERE signature = ?"
        return self._query_value(query, signature) or None

    def add_signature(self, signature: str, digest: str) -> None:
        if signature:
            self._write_row("REPLACE", "file_signatures", signature, digest)

    def add_submission(self, submission: Submission) -> None:
        self._write_row("INSERT OR IGNORE", "submissions", json.dumps(submission.to_json()))

    def list_submissions(self) -> list[Submission]:
        return [
            Submission.from_json(json.loads(text)) for (text,) in self._read_rows("submissions")
        ]

    def add_assignment(self, name: str, files: dict[str, bytes]) -> None:
        digests = {path: self.add_blob(data) for path, data in files.items()}
        if self.get_assignments().get(name) != digests:
            self._write_row("INSERT", "assignments", name, json.dumps(digests))

    def get_assignments(self) -> dict[str, dict[str, str]]:
        """For the latest version of each assignment, the digest of each file."""
        return {name: json.loads(files) for name, files in self._read_rows("assignments")}

    def add_roster(self, notebook: str, roster: Roster) -> None:
        if self.get_rosters().get(notebook) != roster:
            self._write_row("INSERT", "rosters", notebook, json.dumps(roster.to_json()))

    def get_rosters(self) -> dict[str, Roster]:
        """The latest roster of each notebook."""
        latest_rosters = dict(self._read_rows("rosters"))
        return {name: Roster.from_json(json.loads(text)) for name, text in latest_rosters.items()}

    def get_result(self, digest: str) -> Result | None:
        text = self._query_value("SELECT result FROM results WHERE digest = ?", digest)
        return Result.from_json(json.loads(text)) if text else None

    def set_result(self, digest: str, result: Result) -> None:
        if self.get_result(digest) != result:
            self._write_row("REPLACE", "results", digest, json.dumps(result.to_json()))

    def add_details(self, details: Mapping[str, AnswerDetails]) -> str:
        data = {name: answer.to_json() for name, answer in details.items()}
        return self.add_blob(json.dumps(data).encode())

    def get_details(self, result: Result) -> dict[str, AnswerDetails]:
        data = json.loads(self.get_blob(result.details_digest)) if result.answers else {}
        details = {name: AnswerDetails.from_json(answer) for name, answer in data.items()}
        return {a.name: details.get(a.name, AnswerDetails("")) for a in result.answers}

    def set_item_metadata(self, notebook: str, items: Mapping[str, ItemMetadata]) -> None:
        self.set_setting(f"items {notebook}", {name: items[name].to_json() for name in items})

    def get_item_metadata(self, notebook: str) -> dict[str, ItemMetadata]:
        items = self.get_setting(f"items {notebook}", {})
        return {name: ItemMetadata.from_json(item) for name, item in items.items()}

    def add_decisions(self, decisions: Iterable[Decision]) -> int:
        """Return the number of decisions that were not stored already."""
        rows = ((decision.id, json.dumps(decision.to_json())) for decision in decisions)
        query = "INSERT OR IGNORE INTO decisions VALUES (?, ?)"
        return self.connection.executemany(query, rows).rowcount

    def list_decisions(self) -> list[Decision]:
        return [Decision.from_json(json.loads(text)) for _, text in self._read_rows("decisions")]

    def add_student_alias(self, alias_id: str, student_id: str) -> None:
        self._write_row("INSERT OR IGNORE", "student_aliases", alias_id, student_id)

    def list_student_aliases(self) -> list[tuple[str, str]]:
        return list(self._read_rows("student_aliases"))

    def add_answer_alias(self, digest: str, former_digest: str) -> None:
        """Record that an unchanged answer has a new digest, because the grader has changed."""
        if digest != former_digest:
            self._write_row("INSERT OR IGNORE", "answer_aliases", digest, former_digest)
            self.connection.execute(
                "INSERT OR IGNORE INTO answer_aliases "
                "SELECT ?, former_digest FROM answer_aliases WHERE digest = ?",
                (digest, former_digest),
            )

    def get_former_digests(self, digest: str) -> list[str]:
        query = "SELECT former_digest FROM answer_aliases WHERE digest = ?"
        return [former_digest for (former_digest,) in self.connection.execute(query, (digest,))]

    def add_sheet_row(self, row_id: str, row: dict[str, Any]) -> None:
        self._write_row("INSERT OR IGNORE", "sheet_rows", row_id, json.dumps(row))

    def get_sheet_row(self, row_id: str) -> dict[str, Any]:
        text = self._query_value("SELECT row FROM sheet_rows WHERE id = ?", row_id)
        return dict(json.loads(text or "{}"))

    def _write_row(self, verb: str, table: str, *values: str | bytes) -> None:
        placeholders = ", ".join("?" * len(values))
        self.connection.execute(f"{verb} INTO {table} VALUES ({placeholders})", values)

    def _read_rows(self, table: str) -> sqlite3.Cursor:
        return self.connection.execute(f"SELECT * FROM {table} ORDER BY rowid")

    def _query_value(self, query: str, *values: str) -> Any:
        row = self.connection.execute(query, values).fetchone()
        return row and row[0]
