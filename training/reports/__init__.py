"""Self-contained HTML reports on trained models and on data files."""
