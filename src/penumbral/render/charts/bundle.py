"""The script that draws charts in a browser: Vega, Vega-Lite and Vega-Embed in one."""

import gzip
import zlib
from contextlib import suppress
from importlib.metadata import version

from platformdirs import user_cache_path


def chart_bundle() -> str:
    """Return the script. Building it takes two seconds, so it is kept between runs.

    Gzip's checksum tells a damaged or half-written copy, which is built again.
    """
    kept = user_cache_path("penumbral") / f"charts-{version('vl-convert-python')}.js.gz"
    with suppress(OSError, EOFError, zlib.error):
        if script := gzip.decompress(kept.read_bytes()).decode():
            return script

    import vl_convert

    script = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    with suppress(OSError):  # Nothing is writable: build it in each run.
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(gzip.compress(script.encode(), compresslevel=1))
    return script
