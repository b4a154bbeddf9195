"""Failures that a user can mend. Each message names the cause and the fix, as plain text."""


class NarrsimError(Exception):
    """Shown as a message, never as a traceback."""


class InputError(NarrsimError, ValueError):
    """A file, story or setting cannot be used."""


class BackendError(NarrsimError):
    """A model, server, key or download is missing or has failed."""


class StorageError(NarrsimError):
    """The disk is full or read-only, or a stored file cannot be opened."""
