"""Where a file that Penumbral saved belongs, when it is given as data."""

from penumbral.errors import InputError
from penumbral.parallel import Progress
from penumbral.tables.read import read_table
from penumbral.tables.source import Upload
from penumbral.tables.workbook import sheet_names
from penumbral.web.answers import Answer
from penumbral.web.request import JobRequest

_JOB_OF = {"patterns": "recognise", "saved": "backtest"}
_FORECAST_COLUMNS = {"unique_id", "ds", "forecast"}
_HEAD_BYTES, _JSON_BYTES = 4096, 8


def home_of(request: JobRequest, progress: Progress) -> Answer:
    """Return the job and the option that take the file, unless it is a table of data."""
    option = _option_for(request.data)
    return {"home": {"job": _JOB_OF[option], "option": option} if option in _JOB_OF else None}


def _option_for(file: Upload) -> str | None:
    head = file.content[:_HEAD_BYTES]
    # Most files are data, and the preview is about to read those.
    if not (b"{" in head[:_JSON_BYTES] or b"unique_id" in head or "Result" in sheet_names(file)):
        return None
    try:
        names = set(read_table(file).names)
    except InputError as error:
        return error.option
    return "saved" if names >= _FORECAST_COLUMNS and "y" not in names else None
