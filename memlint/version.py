"""The version of this memlint."""

__version__ = "0.2.0"
