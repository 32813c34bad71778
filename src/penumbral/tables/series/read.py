"""Read one series or many from a file, a data frame or an array."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from penumbral.options.option import takes
from penumbral.tables.series.options import SeriesReading
from penumbral.tables.series.reader import SeriesReader
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.source import Source


@takes(SeriesReading)
def read_series(
    source: Source | NDArray[Any] | Sequence[float | None], reading: SeriesReading
) -> SeriesTable:
    """Read series from a file, a data frame or a list of values.

    Columns and the calendar are found where the table leaves no doubt.

    Parameters
    ----------
    source
        A path, a pandas or Polars frame or series, or a flat list or array of numbers.

    Returns
    -------
    SeriesTable
        The series on one calendar, with NaN for each gap. ``origin.notes`` says what was left out,
        and ``origin.skipped`` names each series that could not be read.

    Raises
    ------
    InputError
        Where no series can be read, or the table can be read in two ways.

    Examples
    --------
    >>> read_series([12, 15, None, 14]).values
    array([12., 15., nan, 14.])
    """
    return SeriesReader(**vars(reading)).read(source)
