"""The linear model of whether a review is fresh, or of any other two-label text."""
