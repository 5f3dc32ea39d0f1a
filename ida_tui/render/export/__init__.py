"""A task or a session as a file: Markdown, HTML or JSON."""
