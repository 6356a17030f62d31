"""The `hitormiss` command: argument parsing and printing.

Commands import what they need when they run, so that `serve` starts fast and works without the
training libraries.
"""
