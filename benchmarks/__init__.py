"""Speed and accuracy beside the peers, and the published figures."""
