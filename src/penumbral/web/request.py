"""What the page sends: a job, typed options and files. It can never name a path."""

import base64
import json
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from penumbral import limits
from penumbral.errors import InputError, option
from penumbral.jobs import JOBS
from penumbral.options.option import Job, Option
from penumbral.tables.source import Upload

# Files travel as Base64, which is a third longer; the rest is room for the options.
BODY_BYTES = limits.UPLOAD_BYTES * 4 // 3 + 1_000_000
TOO_LARGE = (
    f"The page takes files of up to {limits.UPLOAD_BYTES // 1_000_000} MB. "
    "Use the penumbral command for larger ones."
)


def takes_file(entry: Option) -> bool:
    """Whether a file may be attached for an option. Weights may be typed or attached."""
    return entry.metavar == "FILE" or entry.name == "weights"


@dataclass(frozen=True)
class JobRequest:
    job: Job
    typed: dict[str, str]
    files: dict[str, Upload]
    """The table under "data", and any other file under its option's name."""

    @property
    def data(self) -> Upload:
        return self.files["data"]

    def options(self, only: Container[str] | None = None) -> dict[str, Any]:
        """Return the given options, parsed. The preview asks first for those that open a file."""
        options: dict[str, Any] = {}
        for entry in self.job.options:
            if only is not None and entry.name not in only:
                continue
            text = self.typed.get(entry.name, "")
            if entry.name in self.files and takes_file(entry):
                if text.strip():
                    raise InputError(f"Give {option(entry.name)} as text or as a file, not both.")
                options[entry.name] = self.files[entry.name]
            elif text.strip():
                options[entry.name] = _value(entry, text)
        return options


def parse_request(body: bytes) -> JobRequest:
    """Read ``{"job": …, "options": {name: text}, "files": {name: {"name": …, "content": …}}}``."""
    try:
        sent = json.loads(body)
        job = JOBS[sent["job"]]
        entries = {entry.name: entry for entry in job.options}
        typed = {entries[name].name: str(text) for name, text in sent["options"].items()}
        files = {name: _upload(sent["files"][name]) for name in {"data", *sent["files"]}}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("The request is not one that the page sends. Reload the page.") from None
    return JobRequest(job, typed, files)


def _upload(file: dict[str, Any]) -> Upload:
    # A Windows path splits at both kinds of slash.
    name = PureWindowsPath(file["name"]).name
    return Upload(name, base64.b64decode(file["content"], validate=True))


def _value(entry: Option, text: str) -> object:
    if entry.metavar is None:
        return entry.switched
    value = entry.value(text)
    if isinstance(value, Path) or entry.metavar == "FILE":
        raise InputError(
            f"The page opens no file by its name. Attach one for {option(entry.name)}."
        )
    return value
