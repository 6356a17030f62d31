"""The way from a request to its handler: keys, limits, micro-batches and scheduling."""
