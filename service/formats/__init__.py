"""What requests and replies hold: JSON and tensors, made from the tasks' fields."""
