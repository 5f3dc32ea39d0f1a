"""The browser. Textual is imported nowhere else."""

import os

# Textual reads these when it is imported. Its Kitty keyboard mode loses text from input methods,
# and at its usual frame rate a key can wait 16 ms to be drawn.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
os.environ.setdefault("TEXTUAL_FPS", "1000")
