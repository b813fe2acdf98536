"""Search for small edits to an answer's code that make it correct."""

from .searching import confirm_repair, create_search_request, search_repair

__all__ = ["confirm_repair", "create_search_request", "search_repair"]
