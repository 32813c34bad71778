"""Stored machine code, tried on a small package that holds copies of the modules."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import penumbral
from penumbral.parallel import core_count

KERNEL = """
from penumbral.constants import FACTOR
from penumbral.kernels import kernel

@kernel
def scaled(number):
    return FACTOR * number
"""
RUN = """
from penumbral.scaling import scaled
print(scaled(7), sum(scaled.stats.cache_misses.values()))
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "penumbral"
    folder.mkdir()
    for name in ("kernels.py", "kernel_cache.py", "parallel.py"):
        shutil.copy(Path(penumbral.__file__).with_name(name), folder)
    (folder / "__init__.py").touch()
    (folder / "constants.py").write_text("FACTOR = 2")
    (folder / "scaling.py").write_text(KERNEL)
    return folder


def value_and_compilations(package):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(package.parent / "cache")}
    command = [sys.executable, "-B", "-c", RUN]
    printed = subprocess.check_output(command, cwd=package.parent, env=environment)
    return tuple(map(int, printed.split()))


def test_code_is_kept_until_a_constant_in_another_file_changes(package):
    assert value_and_compilations(package) == (14, 1)
    assert value_and_compilations(package) == (14, 0)
    (package / "constants.py").write_text("FACTOR = 3")
    assert value_and_compilations(package) == (21, 1)


def test_an_edit_that_no_kernel_reads_compiles_nothing(package):
    value_and_compilations(package)
    (package / "constants.py").write_text("OTHER = 5\nFACTOR = 2")
    (package / "scaling.py").write_text("# A remark.\n" + KERNEL)
    assert value_and_compilations(package) == (14, 0)


def test_a_changed_callee_compiles_its_caller_anew(package):
    callee = "from penumbral.kernels import kernel\n@kernel\ndef factor():\n    return {}"
    caller = KERNEL.replace("import FACTOR", "import factor").replace("FACTOR", "factor()")
    (package / "scaling.py").write_text(caller)
    for factor in (2, 3):
        (package / "constants.py").write_text(callee.format(factor))
        assert value_and_compilations(package) == (7 * factor, 1)


def test_old_versions_and_unused_kernels_are_pruned(package):
    cache = package.parent / "cache"
    cache.mkdir()
    for name in ("penumbral.gone-1-2.bin", "another.program.bin"):
        (cache / name).touch()
        os.utime(cache / name, (0, 0))
    for factor in range(4):
        (package / "constants.py").write_text(f"FACTOR = {factor}")
        value_and_compilations(package)
    kept = sorted(path.name.split("-")[0] for path in cache.iterdir())
    assert kept == ["another.program.bin", *["penumbral.scaling.scaled"] * 3]


@pytest.mark.parametrize(
    "damage",
    [
        lambda code: b"",
        lambda code: code[: len(code) // 2],
        lambda code: code[:900] + bytes(40) + code[940:],
    ],
    ids=["empty", "cut", "overwritten"],
)
def test_a_damaged_file_is_rebuilt(package, damage):
    value_and_compilations(package)
    (stored,) = (package.parent / "cache").rglob("*.bin")
    stored.write_bytes(damage(stored.read_bytes()))
    assert value_and_compilations(package) == (14, 1)
    assert value_and_compilations(package) == (14, 0)


def test_kernels_run_where_nothing_is_writable(package):
    # A file in the folder's place blocks root too, which permissions would not.
    (package.parent / "cache").touch()
    assert value_and_compilations(package) == (14, 1)


ASIDE = """
from penumbral.kernels import CompiledAside

def first_call():
    {}

ASIDE = CompiledAside(scaled, first_call)
if "-P" not in __import__("sys").orig_argv:
    ASIDE.start()
    ASIDE.wait()
"""


@pytest.mark.skipif(core_count() < 2, reason="One core compiles everything itself.")
@pytest.mark.parametrize(("first_call", "compiled_here"), [("scaled(1)", 0), ("1 / 0", 1)])
def test_a_kernel_compiled_aside_is_loaded_unless_that_failed(package, first_call, compiled_here):
    (package / "scaling.py").write_text(KERNEL + ASIDE.format(first_call))
    assert tuple(value_and_compilations(package)) == (14, compiled_here)
