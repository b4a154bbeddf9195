"""`narrsim app`."""

import sys
from typing import Annotated

import typer

from narrsim_core.store.paths import SITE


def app(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, 8501 or the next free one.")
    ] = None,
    headless: Annotated[bool, typer.Option("--headless", help="Do not open a browser.")] = False,
) -> None:
    """Start the app, for this machine only."""
    import runpy

    flags = ([f"--server.port={port}"] if port else []) + (["--server.headless=true"] if headless else [])
    sys.argv = ["streamlit", "run", str(SITE / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
