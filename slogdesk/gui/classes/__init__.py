"""The dialog for semantic classes."""
