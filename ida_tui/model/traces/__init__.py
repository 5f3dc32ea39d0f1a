"""A task made readable, from the replies that the service gave about it."""
