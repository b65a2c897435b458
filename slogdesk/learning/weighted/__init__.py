"""Training the weighted method, and what it tells the person who is tagging."""
