"""A terminal browser for conversations with IDA."""

__version__ = "0.1.0"
