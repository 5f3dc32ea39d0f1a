"""SQLite: the cache with its search index, and the user's notes."""
