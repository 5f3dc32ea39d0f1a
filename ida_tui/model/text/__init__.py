"""Outside text: made safe, compared, and read as JSON."""
