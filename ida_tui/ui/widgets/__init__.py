"""Widgets draw what they are given and report what the user did. They do not know the app."""
