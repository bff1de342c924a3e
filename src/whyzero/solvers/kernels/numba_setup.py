"""Numba's options, and a cache of compiled code that cannot go stale.

No other module touches Numba's internals. `tests/solvers/test_numba.py` fails if they change.
"""

import hashlib
import pickle
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from llvmlite import binding, ir
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.ccallback import CFunc
from numba.core.runtime import rtsys
from numba.extending import intrinsic, overload, register_jitable

from whyzero.solvers.kernels.compiling import call_back

SOLVERS = Path(__file__).parents[1]
SEAL_BYTES = hashlib.sha256().digest_size
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def _cache_folder(outside: Path | None) -> str | None:
    """A writable folder named after the solvers' source, or None to compile in every process.

    Numba watches only a kernel's own file, so it would keep old code when a callee is edited. The
    processor is in the name because Numba's index is not safe for unlike nodes that write at once.
    `outside` is the file of a kernel that is no solver.
    """
    digest = hashlib.sha256(f"{numba.__version__} {binding.get_host_cpu_name()}".encode())
    for source in [*sorted(SOLVERS.rglob("*.py")), *filter(None, [outside])]:
        digest.update(source.read_bytes())
    beside_the_code = SOLVERS.parent / "__pycache__"
    for root in (numba.config.CACHE_DIR or beside_the_code, platformdirs.user_cache_dir()):
        folder = Path(root, f"whyzero-{digest.hexdigest()[:16]}")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return str(folder)
    return None


class _SealedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Each file ends with a hash. A damaged one counts as missing, so its code is compiled anew."""

    def _dump(self, value: object) -> bytes:
        body: bytes = super()._dump(value)
        return body + hashlib.sha256(body).digest()

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # Unpickling damaged bytes can raise anything.
            return {}

    def _load_data(self, name: str) -> Any:
        content = Path(self._data_path(name)).read_bytes()
        body, seal = content[:-SEAL_BYTES], content[-SEAL_BYTES:]
        return pickle.loads(body) if hashlib.sha256(body).digest() == seal else None


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads code without first importing all of Numba's compiler, which takes 0.2 s a process."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(
            self._cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp()
        )

    def load_overload(self, signature: object, context: object) -> object:
        rtsys.initialize(context)
        return self._load_overload(signature, context)


def _with_cache(compiled: Any, function: Callable[..., Any]) -> Any:
    own = Path(function.__code__.co_filename)
    is_outside = own.is_file() and not own.is_relative_to(SOLVERS)
    if own.is_file() and (folder := _cache_folder(own if is_outside else None)):
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        compiled._cache = _QuickCache(function)
        numba.config.CACHE_DIR = users_folder
    return compiled


def compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    dispatcher = numba.njit(nogil=True, **OPTIONS)(function)
    return cast(Callable[..., Any], _with_cache(dispatcher, function))


def compile_callback(function: Callable[..., Any]) -> Any:
    """Its `address` holds for as long as it is kept."""
    signature = (numba.float64, numba.float64), numba.float64
    callback = _with_cache(CFunc(function, signature, {}, {"error_model": "numpy"}), function)
    callback.compile()
    return callback


def _call_address(context: Any, address: Any, first: Any, second: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2)
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), arguments[1:])

    return numba.float64(numba.int64, numba.float64, numba.float64), generate


_call = intrinsic(_call_address)
overload(call_back, strict=False, jit_options={"forceinline": True})(
    lambda address, first, second: lambda address, first, second: _call(address, first, second)
)


def register_part(function: Callable[..., Any], any_order: bool) -> None:
    """Inlined, since a call copies seven words for each array; and with no reference counting."""
    fastmath = {"reassoc", "contract"} if any_order else False
    register_jitable(_nrt=False, forceinline=True, fastmath=fastmath, **OPTIONS)(function)
