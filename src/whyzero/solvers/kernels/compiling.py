"""Mark functions for Numba, which is imported only when one of them is first called."""

from collections.abc import Callable
from functools import cache, wraps
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast

from whyzero.arrays import Floats

Function = TypeVar("Function", bound=Callable[..., Any])
# It is given y, η, the number of η's rows and their length. In compiled code the arrays are bare
# addresses, so they can only be indexed by a number.
Callback = Callable[[Any, Any, int, int], None]


class Part(NamedTuple):
    function: Callable[..., Any]
    body: Callable[..., Any]  # what is compiled in its place
    fastmath: set[str]


_waiting: list[Part] = []  # that Numba has not been told of yet
_registering = Lock()


def _register_parts() -> None:
    from whyzero.solvers.kernels.numba_setup import register_part

    while _waiting:
        register_part(_waiting.pop())


def kernel(function: Function) -> Function:
    """A compiled function that Python calls."""

    @cache
    def compiled() -> Callable[..., Any]:
        from whyzero.solvers.kernels.numba_setup import compile_kernel

        with _registering:
            _register_parts()
            return compile_kernel(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    return cast(Function, call)


def kernel_part(function: Function) -> Function:
    """A function that only kernels call. It is inlined, and may not allocate."""
    _waiting.append(Part(function, function, set()))
    return function


def vector_part(function: Function) -> Function:
    """A part whose sums may be taken in any order, so that its loops fill vector registers."""
    _waiting.append(Part(function, function, {"reassoc", "contract"}))
    return function


def compiled_as(body: Callable[..., Any]) -> Callable[[Function], Function]:
    """A function that Python calls too, and that has another body in kernels."""

    def mark(function: Function) -> Function:
        _waiting.append(Part(function, body, {"contract"}))
        return function

    return mark


@cache
def row_by_row(function: Callable[..., Any]) -> Callback:
    """The callback that replaces each η by that function of y and η."""

    def in_place(y: Floats, eta: Floats, outputs: int, length: int) -> None:
        for i in range(length):
            eta[i] = function(y[i], eta[i])

    kernel_part(function)
    # By these two, each loss has its own cache file, which is dropped when the loss is edited.
    in_place.__qualname__ = function.__qualname__
    in_place.source = function.__code__.co_filename  # type: ignore[attr-defined]
    return in_place


@cache
def _compiled_callback(function: Callback) -> Any:
    from whyzero.solvers.kernels.numba_setup import compile_callback

    _register_parts()
    return compile_callback(function)


def address_of(function: Callback) -> int:
    """Of its compiled code. So one kernel serves every loss, present or future."""
    with _registering:  # Code that two threads compiled at once would be freed while one runs it.
        return int(_compiled_callback(function).address)


def call_back(address: int, y: Floats, eta: Floats, outputs: int, length: int) -> None:
    """Call what `address_of` compiled. numba_setup.py gives this its body."""
    raise NotImplementedError("only a kernel can call back")
