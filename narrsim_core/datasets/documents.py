"""Single stories."""

from pathlib import Path

from narrsim_core.stories import Story


def read_story(name: str, data: bytes) -> Story:
    """The private story in a file's bytes."""
    return Story.from_text(data.decode(), Path(name).stem)


def load_story(path: str | Path) -> Story:
    """The private story in a file."""
    return read_story(Path(path).name, Path(path).read_bytes())
