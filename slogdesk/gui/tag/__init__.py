"""The Tag view."""
