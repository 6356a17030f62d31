"""What the intervals of models and of their measures share."""

Z_95 = 1.959964  # Standard errors to either side, for 95%.
