"""The sections of reports on reviews and on review models."""
