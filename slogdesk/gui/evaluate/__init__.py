"""The Evaluate view: scores, thresholds, errors and comparisons."""
