"""What a cached LENS result depends on."""

from narrsim_core.encoders import get_encoder
from narrsim_core.lens.checkpoint import open_checkpoint
from narrsim_core.lens.extraction import get_extractor
from narrsim_core.settings import Settings
from narrsim_core.store.cache import code_version, key


def identity(settings: Settings) -> str:
    """Changes with the LENS code, the checkpoint's content, the extractor and the node encoder."""
    checkpoint = open_checkpoint(settings.checkpoint)
    extractor = get_extractor(settings.extractor, get_encoder(checkpoint.card.node_encoder))
    return key(code_version("lens"), checkpoint.digest, extractor.identity)
