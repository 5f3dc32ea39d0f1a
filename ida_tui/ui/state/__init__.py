"""What is selected, loaded and under way. It has no Textual, and makes every call into `history`."""
