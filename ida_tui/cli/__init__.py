"""The entry point and the commands."""
