"""Markdown source to blocks of styled text, whatever the width and the medium."""
