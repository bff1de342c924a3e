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
def called_back(address, y, eta, outputs, length):
    call_back(address, y, eta, outputs, length)


def compiled_gradient(loss, y, eta):
    room = np.r_[eta.ravel(), np.zeros(2 * len(y))]
    called_back(address_of(loss.gradient_in_place), y, room, eta.size // len(y), len(y))
    return room[: eta.size].reshape(eta.shape)


@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_agrees_with_its_own_derivatives_compiled_or_not(name):
    loss = LOSSES[name]
    y = np.array([0.0, 1, 2, 1] if name == "multinomial" else [0.0, 1, 0, 1])
    eta = np.random.default_rng(1).normal(0, 2, (*loss.outputs(y), 4))
    gradient, coupling = np.atleast_2d(loss.gradient(y, eta), loss.coupling(eta))
    for own, step in enumerate(1e-6 * np.eye(eta.size // 4)):
        up, down = (eta + sign * step.reshape(*eta.shape[:-1], 1) for sign in (1, -1))
        assert gradient[own] == pytest.approx((loss.value(y, up) - loss.value(y, down)) / 2e-6)
        second = -coupling * coupling[own]
        second[own] = np.atleast_2d(loss.curvature(y, eta))[own]
        slopes = np.atleast_2d(loss.gradient(y, up) - loss.gradient(y, down)) / 2e-6
        assert second == pytest.approx(slopes, rel=1e-5)
    assert compiled_gradient(loss, y, eta) == pytest.approx(loss.gradient(y, eta), rel=1e-14)
    assert loss.deviance(y, eta) == pytest.approx(2 * loss.value(y, eta))
    means = np.array([[0.3], [0.7]])
    assert loss.inverse_link(loss.link(means)) == pytest.approx(means)


def test_the_compiled_exponential_is_good_to_rounding():
    eta = np.r_[np.linspace(-700, 700, 100_001), np.nan]
    found = compiled_gradient(LOSSES["poisson"], np.zeros(len(eta)), eta)
    assert np.abs(found[:-1] / np.exp(eta[:-1]) - 1).max() < 5e-16
    assert np.isnan(found[-1])
