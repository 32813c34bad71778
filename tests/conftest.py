import inspect
import os
from functools import wraps
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import penumbral as pn
from penumbral.errors import Message
from penumbral.jobs import JOBS
from penumbral.render.result import Result
from tests.paths import ROOT

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets, which are not shipped with the project."""
    folder = Path(os.environ.get("PENUMBRAL_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are absent: set PENUMBRAL_DATA to their folder")
    return folder


def _checking_advice(function):
    """Fail any test in which ``function`` names a keyword that it does not take."""

    def check(message):
        # A file that belongs to another job is sent there.
        meant = next((getattr(pn, job) for job in JOBS if f"it to {job} as" in message), function)
        keywords = inspect.signature(meant).parameters

        def spell(name, value):
            assert name in keywords, f"{function.__name__}() has no {name}, but says: {message}"
            return name

        Message(message).spelled(spell)

    @wraps(function)
    def checked(*arguments, **options):
        try:
            result = function(*arguments, **options)
        except pn.InputError as error:
            check(error.message)
            raise
        for note in result.notes if isinstance(result, Result) else ():
            check(note)
        return result

    return checked


@pytest.fixture(autouse=True, scope="session")
def advice_is_checked():
    with pytest.MonkeyPatch.context() as patch:
        for name in (*JOBS, "read_sets", "read_series"):
            patch.setattr(pn, name, _checking_advice(getattr(pn, name)))
        yield
