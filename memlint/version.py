"""The version of this memlint."""

__version__ = "0.1.0"
