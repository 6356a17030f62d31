"""Fitting the review models."""
