"""The sections of reports on shots and on shot models."""
