"""All that is derived from the archive. It can be thrown away, and is then built again with no request."""
