"""Type signatures for the IPython functions that this package calls, which have none."""

from collections.abc import Callable
from typing import Any

import IPython.display
from IPython.core.getipython import get_ipython

display: Callable[..., Any] = IPython.display.display
get_shell: Callable[[], Any] = get_ipython
