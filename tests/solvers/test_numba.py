"""What `kernels/numba_setup.py` assumes of Numba's internals. If one fails, mend that module."""

import inspect

import numba
import numpy as np
import pytest
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.ccallback import CFunc
from numba.core.runtime import rtsys
from reference import ROOT

from whyzero.solvers.kernels.compiling import address_of, call_back, kernel
from whyzero.solvers.losses import LOSSES


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (FunctionCache._load_overload, ["self", "sig", "target_context"]),
        (IndexDataCacheFile.__init__, ["self", "cache_path", "filename_base", "source_stamp"]),
        (IndexDataCacheFile._dump, ["self", "obj"]),
        (IndexDataCacheFile._load_index, ["self"]),
        (IndexDataCacheFile._load_data, ["self", "name"]),
        (IndexDataCacheFile._data_path, ["self", "name"]),
        (CFunc.__init__, ["self", "pyfunc", "sig", "locals", "options", "pipeline_class"]),
        (rtsys.initialize, ["ctx"]),
    ],
    ids=lambda value: getattr(value, "__qualname__", ""),
)
def test_the_methods_that_we_call_or_override(function, parameters):
    assert [*inspect.signature(function).parameters] == parameters


def double(first, second):
    return 2 * first


def test_the_attributes_that_we_replace():
    assert {"_cache_file", "_cache_path", "_impl"} <= vars(FunctionCache(double)).keys()
    assert "_cache" in vars(numba.njit(double))
    assert "_cache" in vars(numba.cfunc("float64(float64, float64)")(double))


def test_no_other_module_imports_numba():
    sources = (ROOT / "src").rglob("*.py")
    users = [
        path.name
        for path in sources
        if "import numba" in path.read_text() or "from numba" in path.read_text()
    ]
    assert users == ["numba_setup.py"]


@kernel
def called_back(address, first, second):
    return call_back(address, first, second)


@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_agrees_with_its_own_derivatives_compiled_or_not(name):
    loss, y = LOSSES[name], np.array([0.0, 1, 0, 1])
    eta, step = np.array([-2, -0.3, 0.4, 3]), 1e-6
    for function, derivative in ((loss.value, loss.gradient), (loss.gradient, loss.curvature)):
        slopes = (function(y, eta + step) - function(y, eta - step)) / (2 * step)
        assert derivative(y, eta) == pytest.approx(slopes, rel=1e-6)
    compiled = [called_back(address_of(loss.gradient), *pair) for pair in zip(y, eta, strict=True)]
    assert compiled == pytest.approx(loss.gradient(y, eta), rel=1e-14)
    assert loss.deviance(y, eta) == pytest.approx(2 * loss.value(y, eta))
    assert loss.inverse_link(np.array(loss.link(0.3))) == pytest.approx(0.3)
