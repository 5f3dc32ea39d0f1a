"""Text laid out for the terminal, and exports."""
