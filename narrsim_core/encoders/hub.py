"""Models from the Hugging Face Hub, each at one revision, so that a result can be repeated."""

from pathlib import Path

from narrsim_core.errors import BackendError

REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_WAIT_SECONDS = 10


def revision(repository: str) -> str:
    """The commit to use: the pinned one, or for any other model the one that was downloaded first."""
    if repository in REVISIONS:
        return REVISIONS[repository]
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(repository, "config.json")
        return Path(
            found if isinstance(found, str) else _download(repository, "config.json", "main")
        ).parent.name
    except Exception as error:  # The Hub's client has no one error class.
        raise unavailable(repository, error) from error


def fetch(repository: str, file: str) -> str:
    """The path of a model's file. The network is used only if it is not on this machine."""
    from huggingface_hub import try_to_load_from_cache

    commit = revision(repository)
    found = try_to_load_from_cache(repository, file, revision=commit)
    return found if isinstance(found, str) else _download(repository, file, commit)


def check_reachable(repository: str, file: str, commit: str) -> None:
    """Ask the Hub once. With no network, its client's downloads retry for half a minute."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    get_hf_file_metadata(hf_hub_url(repository, file, revision=commit), timeout=_WAIT_SECONDS)


def unavailable(model: str, cause: Exception) -> BackendError:
    """The error for a model that is neither on this machine nor to be had."""
    return BackendError(
        f"The encoder {model} could not be loaded ({type(cause).__name__}). It is downloaded from "
        "huggingface.co on first use: check its name and your connection, then try again. "
        "The lexical methods work without it."
    )


def _download(repository: str, file: str, commit: str) -> str:
    from huggingface_hub import hf_hub_download

    check_reachable(repository, file, commit)
    return hf_hub_download(repository, file, revision=commit)
