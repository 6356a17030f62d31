"""Scoring files, on one machine or on a Dask cluster."""
