"""Screen 2: search to the last word."""
