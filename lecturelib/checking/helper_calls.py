"""Call a helper's solution by message, so that the solution can be in another process.

A request is the JSON form of `[args, keywords]`. A reply is that of `[error, result, updates]`:
the name of a built-in exception or "", the returned value, and the `[index, value]` of each
argument that the call modified. Decoding either runs no code from the message.
"""

import builtins
import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from .call_detection import detect_calls
from .exact_serialization import decode_exactly, encode_exactly, is_pandas_object
from .outcomes import is_generator

MAX_MESSAGE_LENGTH = 8 * 2**20  # characters; `encode_exactly` also limits each value
UNSUPPORTED_CALL = ""  # replaces a message whose values cannot be serialized

HelperHandler = Callable[[str, str], str]  # (the helper's name, a request) -> the reply


class HelperCallError(RuntimeError):
    """A call of a helper could not be completed, which says nothing about its caller."""


@contextmanager
def install_proxies(
    namespace: dict[str, Any], names: Sequence[str], on_call: HelperHandler
) -> Iterator[None]:
    """Bind each of `names` to a function that forwards its calls to `on_call`."""
    originals = {name: namespace[name] for name in names if name in namespace}
    namespace.update({name: _create_proxy(name, on_call) for name in names})
    try:
        yield
    finally:
        for name in names:
            namespace.pop(name, None)
        namespace.update(originals)


def answer_request(solution: Callable[..., Any], request: str) -> str:
    """Return the reply. It omits an exception's message, which may quote `solution`."""
    try:
        encoded_args, encoded_keywords = json.loads(request)
        args = list(map(_decode_value, encoded_args))
        keywords = {name: _decode_value(data) for name, data in encoded_keywords.items()}
    except Exception:  # A student's process wrote the request.
        return UNSUPPORTED_CALL
    error_name, result = "", None
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            result = solution(*args, **keywords)
    except Exception as error:
        error_name = next(t.__name__ for t in type(error).__mro__ if t.__module__ == "builtins")
    try:
        pairs = zip([*encoded_args, *encoded_keywords.values()], [*args, *keywords.values()])
        updates = [
            [index, final_value]
            for index, (initial_value, value) in enumerate(pairs)
            if json.dumps(final_value := _encode_value(value)) != json.dumps(initial_value)
        ]
        return _serialize_message([error_name, _encode_value(result), updates])
    except HelperCallError:
        return UNSUPPORTED_CALL


def _create_proxy(name: str, on_call: HelperHandler) -> Callable[..., Any]:
    def call_solution(*args: Any, **keywords: Any) -> Any:
        try:
            encoded_keywords = {key: _encode_value(value) for key, value in keywords.items()}
            request = _serialize_message([list(map(_encode_value, args)), encoded_keywords])
        except HelperCallError:
            request = UNSUPPORTED_CALL
        with detect_calls(()):  # The answer's bans do not cover a solution.
            reply = on_call(name, request)
        if reply == UNSUPPORTED_CALL:
            raise HelperCallError(f"the values in a call of `{name}` cannot be serialized")
        error_name, result, updates = json.loads(reply)
        for index, data in updates:
            _update_in_place([*args, *keywords.values()][index], _decode_value(data))
        if error_name:
            raise getattr(builtins, error_name)(f"a correct `{name}` rejects these arguments")
        return _decode_value(result)

    return call_solution


def _serialize_message(message: list[Any]) -> str:
    if len(text := json.dumps(message)) > MAX_MESSAGE_LENGTH:
        raise HelperCallError(f"the message has more than {MAX_MESSAGE_LENGTH} characters")
    return text


def _encode_value(value: Any) -> Any:
    if is_generator(value) and isinstance(value.bit_generator, np.random.PCG64):
        return {"generator": value.bit_generator.state}
    data, is_complete = encode_exactly(value)
    if not is_complete:
        raise HelperCallError(f"a value of type {type(value).__name__} is not plain data")
    return data


def _decode_value(data: Any) -> Any:
    if not isinstance(data, dict):
        return decode_exactly(data)
    generator = np.random.default_rng(0)
    generator.bit_generator.state = data["generator"]
    return generator


def _update_in_place(target: Any, value: Any) -> Any:
    """Give `target` the content of `value` and return it, or return `value` if it cannot."""
    if is_generator(target):
        target.bit_generator.state = value.bit_generator.state
    elif type(target) is not type(value):
        return value
    elif isinstance(target, np.ndarray) and target.shape == value.shape:
        target[...] = value
    elif isinstance(target, list | tuple):
        items = [*map(_update_in_place, target, value[: len(target)]), *value[len(target) :]]
        if isinstance(target, tuple):
            return tuple(items)
        target[:] = items
    elif isinstance(target, dict):
        entries = {key: _update_in_place(target.get(key), item) for key, item in value.items()}
        target.clear()
        target.update(entries)
    elif is_pandas_object(target):
        target.__init__(value)  # pandas has no public method that replaces all of the content.
    else:
        return value
    return target
