"""A study in TREC's formats, for ranx, trec_eval and the like."""

from urllib.parse import quote

import numpy as np

from narrsim_core.tasks.study.run import Study

DEPTH = 100


def trec_files(study: Study) -> dict[str, bytes]:
    """`qrels.txt`, and a `.run` file for each method. Ids are percent-encoded: no spaces are allowed.

    A run lists `DEPTH` hits, or down to the first relative. Its scores are 1 / rank, so that no reader
    can break a tie in another way.
    """
    ids = [quote(story.id, safe="") for story in study.corpus.stories]
    groups, asked = study.space.groups, study.queries.test
    related = (
        f"{ids[q]} 0 {ids[hit]} 1\n" for q in asked for hit in np.flatnonzero(groups == groups[q]) if hit != q
    )
    files = {"qrels.txt": "".join(related).encode()}
    for name, ranking in study.rankings.items():
        tag = quote(name.replace(":", "_"), safe="")
        depths = (
            np.maximum(ranking.ranks, DEPTH) if study.results[name].mrr is not None else np.ones_like(asked)
        )
        files[f"{tag}.run"] = "".join(
            f"{ids[query]} Q0 {ids[hit]} {rank} {1 / rank:.12g} {tag}\n"
            for query, order, depth in zip(asked, study.orders(name), depths, strict=True)
            for rank, hit in enumerate(order[:depth], 1)
        ).encode()
    return files
