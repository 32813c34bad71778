"""A job as a subcommand."""

import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from penumbral.clustering.options import CLUSTER, JOINED_FORMATS
from penumbral.errors import InputError, option
from penumbral.jobs import run_job
from penumbral.options.option import Job, Option, flag

_JOINED = click.Option(
    ["--joined"],
    metavar="FILE",
    multiple=True,
    help="Save the whole input with each row's group, as .csv, .xlsx, .parquet or .sav.",
)


def job_command(job: Job) -> click.Command:
    """Return the subcommand that runs ``job``."""
    return click.Command(
        job.name,
        callback=click.pass_context(lambda context, **_: _run(job, context.params)),
        help=f"{job.help}\n\nFILE is CSV, TSV, Excel, ODS or Parquet; - reads standard input.",
        short_help=job.help,
        params=[
            click.Argument(["file"]),
            *map(_parameter, job.options),
            click.Option(["--json"], is_flag=True, help="Print one JSON object."),
            click.Option(
                ["--out"],
                metavar="FILE",
                multiple=True,
                help="Also save as .csv, .xlsx, .tex, .json, .html, .png, .svg or .pdf."
                + " With .groups, the groups alone, to pass on." * (job is CLUSTER),
            ),
            *([_JOINED] if job is CLUSTER else []),
        ],
    )


def _parameter(entry: Option) -> click.Option:
    return click.Option(
        [flag(entry.name), entry.name],
        metavar=entry.metavar,
        # Given False, Click would take a value such as -3..3 for an option.
        is_flag=True if entry.metavar is None else None,
        multiple=entry.metavar is not None,
        help=entry.help + (f" [{', '.join(entry.choices)}]" if entry.choices else ""),
    )


def _parsed(job: Job, typed: Mapping[str, Any]) -> dict[str, object]:
    options: dict[str, object] = {}
    for entry in job.options:
        given = typed[entry.name]
        if given is True:
            options[entry.name] = entry.switched
        elif given:
            if len(set(given)) > 1 and not entry.is_list:
                values = " and ".join(option(entry.name, text) for text in given)
                raise InputError(f"{values} conflict. Give one of them.")
            options[entry.name] = entry.value(",".join(given) if entry.is_list else given[0])
    return options


def _run(job: Job, typed: Mapping[str, Any]) -> None:
    options = _parsed(job, typed)

    from penumbral.cli.progress import progress_bar
    from penumbral.render.export import check_target, save
    from penumbral.render.json_text import json_text
    from penumbral.render.terminal import remarks, result_text
    from penumbral.tables.source import STANDARD_INPUT, STANDARD_INPUT_NAME, Upload, load

    if sys.platform != "win32":
        # Importing Polars makes a wait for standard input, or for a full pipe, deaf to Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
    inputs = [Path("/dev/stdin" if typed["file"] == "-" else typed["file"])]
    inputs += [value for value in options.values() if isinstance(value, Path)]
    for target in typed["out"]:
        check_target(Path(target).expanduser(), inputs)
    source, joined = typed["file"], typed.get("joined", ())
    for target in joined:
        check_target(Path(target).expanduser(), inputs, JOINED_FORMATS)
        if Path(target).resolve() in (Path(other).resolve() for other in typed["out"]):
            raise InputError(f"--out and --joined both name {target!r}. Give each its own file.")
    if joined and source == STANDARD_INPUT:
        source = Upload(STANDARD_INPUT_NAME, load(source)[0])
    with progress_bar() as progress:
        result: Any = run_job(job, source, options, progress)
    # Saving comes first, so that a reader that closes the pipe early does not lose the file.
    for target in typed["out"]:
        save(result, target)
    for target in joined:
        result.joined(source, target)
    click.echo(json_text(result) if typed["json"] else result_text(result) + "\n")
    for line in (*remarks(result), *(f"Saved {target}" for target in (*typed["out"], *joined))):
        click.echo(line, err=True)
