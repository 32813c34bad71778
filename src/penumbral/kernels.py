"""The decorator that compiles a kernel with Numba and keeps the machine code between runs."""

import logging
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from threading import Lock
from typing import Any, TypeVar, overload

import numba
from numba.core import event
from numba.extending import is_jitted

from penumbral.kernel_cache import KernelCache
from penumbral.parallel import core_count

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(
    *, fastmath: bool | set[str] = False, inline: bool = False
) -> Callable[[Function], Function]: ...
def kernel(
    function: Any = None, /, *, fastmath: bool | set[str] = False, inline: bool = False
) -> Any:
    """Compile a serial function that releases the GIL, on its first call.

    ``inline`` suits a short kernel around a large one: Numba optimises all that a kernel calls
    over again, so each such layer slows the first run.
    """
    if function is None:
        return partial(kernel, fastmath=fastmath, inline=inline)
    compiled = numba.njit(
        nogil=True,
        error_model="numpy",
        fastmath=fastmath,
        inline="always" if inline else "never",
        no_cfunc_wrapper=True,
    )(function)
    if is_jitted(compiled):
        compiled._cache = KernelCache(compiled)
    return compiled


class CompiledAside:
    """A large kernel that a second process compiles into the cache while this one compiles others.

    Numba compiles on one core. ``first_call`` is a function of a module that calls the kernel.
    """

    def __init__(self, large: Any, first_call: Callable[[], None]) -> None:
        self._kernel, self._first_call, self._lock = large, first_call, Lock()
        self._is_wanted = is_jitted(large) and not hasattr(sys, "frozen") and core_count() > 1
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self._lock:
            if self._is_wanted and sys.executable and not self._kernel._cache.is_stored:
                module, name = self._first_call.__module__, self._first_call.__name__
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {module} import {name}; {name}()"],
                    env=os.environ
                    | {"PYTHONPATH": os.pathsep.join(entry or "." for entry in sys.path)},
                    stdin=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
            self._is_wanted = False

    def wait(self) -> None:
        """If that process failed, the kernel is compiled here as any other."""
        if self._process:
            _announce_compiling()
            self._process.wait()


@cache
def _announce_compiling() -> None:
    logging.getLogger("penumbral").info("Compiling for this machine. Later runs skip this step.")


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("penumbral."):
            _announce_compiling()

    def on_end(self, ended: Any) -> None:
        """Numba requires this method."""


event.register("numba:compile", _CompileListener())
