"""Offline work: reading files, fitting, evaluating, scoring and reporting."""
