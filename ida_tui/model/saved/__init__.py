"""Files that hold tasks: our exports, and replies that the user saved."""
