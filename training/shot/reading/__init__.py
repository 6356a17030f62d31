"""Reading shots from the files that people have."""
