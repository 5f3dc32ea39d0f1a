"""Dialogs. Each has buttons, since an input method swallows letters."""
