"""Published results, which live beside the checkout and not in it."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def get_reference_path(name):
    path = ROOT.parent / "shared" / "reference" / name
    if not path.exists():
        pytest.skip("the published reference results (../shared/reference) are not here")
    return path
