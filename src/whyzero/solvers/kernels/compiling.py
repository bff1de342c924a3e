"""Mark functions for Numba, which is imported only when one of them is first called."""

from collections.abc import Callable
from functools import cache, wraps
from threading import Lock
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# The parts that Numba has not been told of yet, each with whether it may reorder its sums.
_waiting: list[tuple[Callable[..., Any], bool]] = []
_registering = Lock()


def kernel(function: Function) -> Function:
    """A compiled function that Python calls."""

    @cache
    def compiled() -> Callable[..., Any]:
        from whyzero.solvers.kernels.numba_setup import compile_kernel, register_part

        with _registering:
            while _waiting:
                register_part(*_waiting.pop())
            return compile_kernel(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    return cast(Function, call)


@cache
def _callback(function: Callable[..., Any]) -> Any:
    from whyzero.solvers.kernels.numba_setup import compile_callback

    return compile_callback(function)


def address_of(function: Callable[..., Any]) -> int:
    """Of a function of two floats, compiled. So one kernel serves every loss, present or future."""
    with _registering:  # Code that two threads compiled at once would be freed while one runs it.
        return int(_callback(function).address)


def call_back(address: int, first: float, second: float) -> float:
    """Call what `address_of` compiled. numba_setup.py gives this its body."""
    raise NotImplementedError("only a kernel can call back")


def kernel_part(function: Function) -> Function:
    """A function that only kernels call. It is inlined, and may not allocate."""
    _waiting.append((function, False))
    return function


def vector_part(function: Function) -> Function:
    """A part whose sums may be taken in any order, so that its loops fill vector registers."""
    _waiting.append((function, True))
    return function
