"""The pane that reads a trace, a conversation or a comparison, and its tabs."""
