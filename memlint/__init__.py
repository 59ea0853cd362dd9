"""memlint keeps an AI agent's long-term memory true."""

__version__ = "0.1.0"
