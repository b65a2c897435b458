"""The Extract view."""
