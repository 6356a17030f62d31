"""hitormiss beside other model servers: `python -m benchmarks.serving [DATA]`."""
