"""spaCy and its model."""
