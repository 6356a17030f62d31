"""Accuracy beside the peers, on the test parts."""
