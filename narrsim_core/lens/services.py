"""Does this choice of settings send text to a service, and where?"""

from narrsim_core.encoders import GEMINI, gemini
from narrsim_core.encoders.remote import Destination
from narrsim_core.lens import ollama_server
from narrsim_core.lens.extraction import ollama_model
from narrsim_core.settings import Settings


def destinations(settings: Settings) -> list[Destination]:
    """One for each service that is chosen. No story is sent to find out."""
    found = [gemini.destination()] if settings.encoder == GEMINI else []
    if model := ollama_model(settings.extractor):
        found.append(ollama_server.destination(model))
    return found
