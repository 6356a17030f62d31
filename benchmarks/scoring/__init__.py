"""`hitormiss score` beside a pandas + scikit-learn script that does the same job."""
