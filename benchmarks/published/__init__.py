"""The published figures that this project started from, measured again."""
