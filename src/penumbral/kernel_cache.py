"""Compiled kernels, kept between runs.

Numba's own cache looks at one source file, so it misses a changed constant or callee in another,
and it fails on a damaged file. This one leans on Numba's private parts, which is why the package
gives Numba an upper bound.
"""

import hashlib
import pickle
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_VERSIONS_KEPT = 3
"""Of one kernel, so that a few environments on one machine do not evict each other."""
_SECONDS_KEPT_UNUSED = 30 * 24 * 3600


def _ingredients(value: Any, seen: set[int]) -> Iterator[object]:
    """Yield all that Numba builds into the code for ``value``: bytecode, constants and callees."""
    if hasattr(value, "__wrapped__"):  # A kernel or an intrinsic.
        yield from _ingredients(sorted(getattr(value, "targetoptions", {}).items()), seen)
        yield from _ingredients(value.__wrapped__, seen)
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value.__module__.startswith("penumbral.") and id(value) not in seen:
            seen.add(id(value))
            closure = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = (value.__code__, value.__defaults__, closure, list(_globals_read(value)))
            yield from _ingredients(parts, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        yield from _ingredients(value.co_consts, seen)
    elif isinstance(value, tuple | list):
        yield type(value).__name__, len(value)
        for entry in value:
            yield from _ingredients(entry, seen)
    elif isinstance(value, set | frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, ModuleType):
        yield value.__name__
    else:
        yield value, getattr(value, "_fields", None)


def _globals_read(function: FunctionType) -> Iterator[object]:
    names = sorted(_names(function.__code__))
    for value in (function.__globals__[name] for name in names if name in function.__globals__):
        yield value
        if isinstance(value, ModuleType) and value.__name__.startswith("penumbral."):
            yield [getattr(value, name, None) for name in names]


def _names(code: CodeType) -> set[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _folder() -> Path:
    return Path(numba.config.CACHE_DIR or user_cache_path("penumbral"))


def _prune(saved: Path) -> None:
    """Delete the older versions of this kernel, and every kernel that has long gone unused."""
    versions = saved.parent.glob(f"{saved.name.rpartition('-')[0]}-*.bin")
    for path in sorted(versions, key=lambda path: -path.stat().st_mtime)[_VERSIONS_KEPT:]:
        path.unlink()
    for path in saved.parent.rglob("penumbral.*.bin"):
        if time.time() - path.stat().st_mtime > _SECONDS_KEPT_UNUSED:
            path.unlink()


class KernelCache(NullCache):  # type: ignore[misc]
    """One checked file for each signature of a kernel. A file that fails is compiled again."""

    def __init__(self, compiled: Callable[..., Any]) -> None:
        self._kernel = compiled

    @cached_property
    def _version(self) -> str:
        return _digest(*_ingredients(self._kernel, set()))

    @property
    def is_stored(self) -> bool:
        """Whether this version of the kernel has been compiled, for any signature."""
        return any(_folder().glob(f"{self._name}-*-{self._version}.bin"))

    @property
    def _name(self) -> str:
        return f"{self._kernel.__module__}.{self._kernel.__qualname__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context.codegen())
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        with suppress(OSError):
            path.touch()
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            return  # Such code holds addresses of this process.
        code = dumps(compiled._reduce())
        path = self._path(signature, compiled.codegen)
        draft = path.with_suffix(f".{uuid.uuid4().hex}")
        with suppress(OSError):  # Nothing is writable: compile in each run.
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(path)
            _prune(path)

    def _path(self, signature: Any, codegen: Any) -> Path:
        build = _digest(signature, codegen.magic_tuple(), numba.__version__, sys.version)
        return _folder() / f"{self._name}-{build}-{self._version}.bin"
