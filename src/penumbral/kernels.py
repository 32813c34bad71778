"""The decorator that compiles a kernel with Numba and keeps the machine code between runs."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar, overload

import numba
from numba.core import event
from numba.extending import is_jitted

from penumbral.kernel_cache import KernelCache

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
