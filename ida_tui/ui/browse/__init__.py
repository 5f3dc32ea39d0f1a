"""Screen 1: sessions, their tasks, and the viewer."""
