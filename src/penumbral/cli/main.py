"""The command's entry point: its subcommands, and how each kind of failure ends."""

import codecs
import io
import logging
import os
import sys
from typing import NoReturn

import click

from penumbral.cli.jobs import JobCommand
from penumbral.errors import InputError
from penumbral.jobs import JOBS

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130

# The product's own signs, for output whose encoding lacks them.
_PLAIN_SIGNS = str.maketrans(
    {"α": "alpha", "ε": "epsilon", "η": "eta", "μ": "mu", "ν": "nu", "π": "pi", "Δ": "Delta"}
    | {"∘": " o ", "⊆": "<=", "⊄": "not <=", "≤": "<=", "≥": ">=", "→": "->", "×": "x"}
    | {"–": "-", "−": "-", "…": "...", "“": '"', "”": '"', "’": "'"}
    | {"Σ": "Sum", "χ": "chi", "λ": "lambda", "τ": "tau", "θ": "theta", "ξ": "xi"}
    | {"⟨": "<", "⟩": ">", "√": "sqrt", "′": "'", "·": "*", "⁺": "+", "⁻": "-"}
    | {lowered: f"_{letter}" for lowered, letter in zip("ᵢⱼₖₗ", "ijkl", strict=True)}
    | {raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="penumbral")
def penumbral() -> None:
    """Group, recognise, rank and forecast from uncertain judgements.

    Start with `penumbral demo`, then give a job a CSV, Excel or Parquet file of your own.
    """


for _job in JOBS.values():
    penumbral.add_command(JobCommand(_job))


@penumbral.command()
@click.option("--copy", metavar="FOLDER", help="Copy the example files there instead.")
def demo(copy: str | None) -> None:
    """Reproduce both papers, then show each job on example data."""
    from penumbral.cli.demo import copy_examples, demo_blocks

    for block in demo_blocks() if copy is None else copy_examples(copy):
        click.echo(block)


@penumbral.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="Default: 8765.")
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser.")
def serve(port: int, browser: bool) -> None:
    """Open a page on this machine to drop files into."""
    from penumbral.extras import require_extra

    require_extra("web", "starlette", "uvicorn")
    from penumbral.web.server import serve_page

    serve_page(port, open_browser=browser)


def main() -> None:
    """Run the command. No expected failure ends in a traceback."""
    codecs.register_error("plain_signs", _plain_signs)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain_signs")
    logger = logging.getLogger("penumbral")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    try:
        # On Windows, Click would expand * and %NAME% in every argument, also in a column's name.
        penumbral.main(prog_name="penumbral", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except InputError as error:
        _fail(error.message, BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        _fail("Stopped.", INTERRUPTED, prefix="")
    except MemoryError:
        _fail("This machine ran out of memory. Try a smaller part of the data.", FAILED)
    except OSError as error:
        _fail(f"{error.filename or 'Cannot write'}: {error.strerror or error}.", FAILED)


def _plain_signs(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return lacking.translate(_PLAIN_SIGNS).encode("ascii", "backslashreplace"), error.end


def _fail(text: str, status: int, prefix: str = "Error: ") -> NoReturn:
    from penumbral.options.spelling import spelled
    from penumbral.render.inert import inert

    click.echo(prefix + inert(spelled(text)), err=True)
    # Leave at once: waiting for worker threads would delay Ctrl-C, and flushing standard output
    # would fail a second time on a full disk.
    os._exit(status)
