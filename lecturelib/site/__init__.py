"""The web edition: static pages with interactive explorers and an in-browser checker."""
