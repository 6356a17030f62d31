"""Scoring files and DataFrames, on one machine or on a Dask cluster."""
