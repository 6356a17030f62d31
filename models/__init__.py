"""What a model is: features, scores, explanations and the file format. No HTTP, no fitting."""
