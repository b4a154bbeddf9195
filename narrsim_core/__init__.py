"""narrsim: is this the same story, and why?"""

__version__ = "1.0.0"
