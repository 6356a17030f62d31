"""Fitting the shot model."""
