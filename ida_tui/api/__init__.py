"""The client for the IDA service."""
