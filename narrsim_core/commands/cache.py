"""`narrsim cache`."""

import typer

from narrsim_core.commands.options import Json, print_json
from narrsim_core.store import cache, paths

app = typer.Typer(help="Show or delete derived results.", no_args_is_help=True)


@app.command()
def info(as_json: Json = False) -> None:
    """Show where derived results are kept, and their size."""
    sizes = cache.sizes()
    if as_json:
        print_json({"folder": str(paths.derived()), "bytes": sum(sizes.values()), "kinds": sizes})
        return
    typer.echo(f"{paths.derived()}: {sum(sizes.values()) / 1e6:,.1f} MB")
    for kind, size in sizes.items():
        typer.echo(f"  {kind:12} {size / 1e6:8,.1f} MB")


@app.command()
def clear() -> None:
    """Delete derived results. Datasets and trained checkpoints stay."""
    typer.echo(f"Freed {cache.clear() / 1e6:,.1f} MB.")
