"""One adapter for each learning-management system (LMS). To add one, list its class here."""

from .adapter import LmsAdapter
from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .moodle import Moodle

# A file name is tried against each in turn. Canvas's pattern is the least specific.
ADAPTERS: list[type[LmsAdapter]] = [Moodle, Blackboard, Brightspace, Canvas]
_BY_NAME = {adapter.name: adapter() for adapter in ADAPTERS}


def get_adapter(name: str) -> LmsAdapter:
    """The adapter for `Sender.lms`. The base class serves plain file names."""
    return _BY_NAME.get(name) or LmsAdapter()
