"""Handlers of the commands that work on several screens."""
