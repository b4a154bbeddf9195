"""`python -m narrsim_core.training.plot` retrains every shipped file of the plot model."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from narrsim_core.plot.encoder import PlotEncoder
from narrsim_core.plot.model import ROUTES, SHIPPED, UPDATE, WHITENINGS, WORDS
from narrsim_core.store.paths import write_atomic
from narrsim_core.training.plot import matches, pairs
from narrsim_core.training.plot.reader import fit_reader
from narrsim_core.training.plot.regression import fit_routes


def main() -> None:
    """Tune the encoder, then fit the rest on stories that it has not seen."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to write")
    parser.add_argument("--keep-encoder", action="store_true", help="refit all but the folder's encoder")
    options = parser.parse_args()
    if not options.keep_encoder:
        from narrsim_core.training.plot.tuning import Recipe, tune

        write_atomic(options.out / UPDATE, save(tune(Recipe())))
    labelled = pairs.labelled_pairs()
    reader = fit_reader(labelled, PlotEncoder(options.out / UPDATE))
    plots, settings = pairs.examples(labelled, reader)
    linked = matches.linked_pairs(reader)
    links = matches.fit_links(matches.link_examples(linked))
    roles = fit_routes(matches.role_examples(linked, links))
    routes = {"plot": pairs.fit_plot(plots), "setting": fit_routes(settings), "links": links, "roles": roles}
    files = {
        WHITENINGS: save({name: array.astype(np.float16) for name, array in reader.whitenings.items()}),
        WORDS: json.dumps({"stories": reader.stories, "words": reader.words}).encode(),
        ROUTES: json.dumps({name: asdict(found) for name, found in routes.items()}, indent=1).encode(),
    }
    for name, data in files.items():
        write_atomic(options.out / name, data)


if __name__ == "__main__":
    main()
