"""The logistic model of whether an NBA shot goes in."""
