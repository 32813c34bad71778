"""A job as a subcommand."""

import signal
import sys
from collections.abc import Mapping
from itertools import chain, groupby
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


class JobCommand(click.Command):
    """A command whose help has its options under headings, the usual ones first."""

    def __init__(self, job: Job) -> None:
        usual, *others = (
            (str(heading), [_parameter(entry) for entry in entries])
            for heading, entries in groupby(job.options, lambda entry: entry.heading)
        )
        self._headings = dict([usual, ("Output", _output_options(job)), *others])
        super().__init__(
            job.name,
            callback=click.pass_context(lambda context, **_: _run(job, context.params)),
            help=f"{job.help}\n\nFILE is CSV, TSV, Excel, ODS, Parquet, SPSS or Stata; - reads "
            "standard input.",
            short_help=job.help,
            params=[click.Argument(["file"]), *chain(*self._headings.values())],
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, options in self._headings.items():
            with formatter.section(heading):
                formatter.write_dl(filter(None, (each.get_help_record(ctx) for each in options)))


def _output_options(job: Job) -> list[click.Option]:
    saving = "Also save as .csv, .xlsx, .tex, .json, .html, .png, .svg or .pdf."
    saving += " With .groups, the groups alone, to pass on." * (job is CLUSTER)
    return [
        click.Option(["--out"], metavar="FILE", multiple=True, help=saving),
        *[_JOINED] * (job is CLUSTER),
        click.Option(["--full"], is_flag=True, help="Print every table."),
        click.Option(["--json"], is_flag=True, help="Print one JSON object."),
    ]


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
    full = typed["full"]
    click.echo(json_text(result) if typed["json"] else result_text(result, full=full) + "\n")
    for line in (
        *remarks(result, full=full),
        *(f"Saved {target}" for target in (*typed["out"], *joined)),
    ):
        click.echo(line, err=True)
