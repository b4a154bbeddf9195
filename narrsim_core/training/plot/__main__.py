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
from narrsim_core.training.plot import matches, pairs, verdicts


def main() -> None:
    """Tune the encoder, then fit the rest on stories that it has not seen."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to write")
    parser.add_argument("--keep-encoder", action="store_true", help="refit all but the folder's encoder")
    options = parser.parse_args()
    if not options.keep_encoder:
        from narrsim_core.training.plot.tuning import Recipe, tune

        write_atomic(options.out / UPDATE, save(tune(Recipe())))
    stories = verdicts.Stories(PlotEncoder(options.out / UPDATE))
    labelled, linked = pairs.labelled_pairs(), matches.linked_pairs()
    reader = stories.reader(labelled)
    measures = stories.measure(labelled, reader)
    known = stories.profiles((document for pair in linked for document in (pair.a, pair.b)), reader)
    links = matches.fit_links(linked, known)
    routes = {
        "plot": verdicts.fit_plot(labelled, measures),
        "setting": verdicts.fit_setting(labelled, measures),
        "links": links,
        "roles": matches.fit_roles(linked, known, links),
    }
    files = {
        WHITENINGS: save({name: array.astype(np.float16) for name, array in reader.whitenings.items()}),
        WORDS: json.dumps({"stories": reader.stories, "words": reader.words}).encode(),
        ROUTES: json.dumps({name: asdict(found) for name, found in routes.items()}).encode(),
    }
    for name, data in files.items():
        write_atomic(options.out / name, data)


if __name__ == "__main__":
    main()
