"""A terminal browser for conversations with IDA."""

__version__ = "0.2.0"
