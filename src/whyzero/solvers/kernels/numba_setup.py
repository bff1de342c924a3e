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
from numba.extending import intrinsic, overload

from whyzero.solvers.kernels.compiling import Callback, Part, call_back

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
    own = Path(getattr(function, "source", function.__code__.co_filename))
    is_outside = own.is_file() and not own.is_relative_to(SOLVERS)
    if own.is_file() and (folder := _cache_folder(own if is_outside else None)):
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        compiled._cache = _QuickCache(function)
        numba.config.CACHE_DIR = users_folder
    return compiled


def compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    dispatcher = numba.njit(nogil=True, **OPTIONS)(function)
    return cast(Callable[..., Any], _with_cache(dispatcher, function))


def compile_callback(function: Callback) -> Any:
    """Its `address` holds for as long as it is kept."""
    floats = numba.types.CPointer(numba.float64)
    signature = (floats, floats, numba.int64, numba.int64), numba.void
    callback = _with_cache(CFunc(function, signature, {}, {"error_model": "numpy"}), function)
    callback.compile()
    return callback


def _call_address(_: Any, address: Any, y: Any, eta: Any, outputs: Any, length: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = zip(signature.args[1:3], arguments[1:3], strict=True)
        given = [context.make_array(kind)(context, builder, each).data for kind, each in arrays]
        given += arguments[3:]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in given])
        builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), given)
        return context.get_dummy_value()

    return numba.void(numba.int64, y, eta, numba.int64, numba.int64), generate


_call = intrinsic(_call_address)


def register_part(part: Part) -> None:
    """Inlined, since a call copies seven words for each array; and with no reference counting."""
    options = {"_nrt": False, "forceinline": True, "fastmath": part.fastmath or False, **OPTIONS}
    overload(part.function, strict=False, jit_options=options)(lambda *_: part.body)


register_part(Part(call_back, lambda at, y, eta, rows, size: _call(at, y, eta, rows, size), set()))
