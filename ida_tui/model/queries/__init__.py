"""The query language, and what it is matched against."""
