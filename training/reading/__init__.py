"""One reading layer for every command that takes files."""
