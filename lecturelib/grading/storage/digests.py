"""Digests. Stored records contain them, so their definitions are part of the format."""

import hashlib


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def hash_texts(*texts: str, length: int = 8) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:length]


def create_id(*texts: str) -> str:
    """A deterministic id, so that the same facts get the same ids in any order of commands."""
    return hash_texts(*texts, length=20)
