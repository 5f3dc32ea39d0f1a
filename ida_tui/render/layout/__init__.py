"""Blocks to terminal lines at a given width, and the reader's place among them."""
