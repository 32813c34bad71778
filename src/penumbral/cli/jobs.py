"""A job as a subcommand."""

import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from penumbral.errors import InputError, option
from penumbral.jobs import run_job
from penumbral.options.option import Job, Option, flag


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
                help="Also save as .csv, .xlsx, .tex, .json, .html, .png, .svg or .pdf.",
            ),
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

    if sys.platform != "win32":
        # Importing Polars makes a wait for standard input, or for a full pipe, deaf to Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
    inputs = [Path("/dev/stdin" if typed["file"] == "-" else typed["file"])]
    inputs += [value for value in options.values() if isinstance(value, Path)]
    for target in typed["out"]:
        check_target(Path(target).expanduser(), inputs)
    with progress_bar() as progress:
        result = run_job(job, typed["file"], options, progress)
    # Saving comes first, so that a reader that closes the pipe early does not lose the file.
    for target in typed["out"]:
        save(result, target)
    click.echo(json_text(result) if typed["json"] else result_text(result) + "\n")
    for line in (*remarks(result), *(f"Saved {target}" for target in typed["out"])):
        click.echo(line, err=True)
