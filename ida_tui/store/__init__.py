"""What is on disk: the archive of replies, the index that is derived from it, and the user's notes."""
