"""Importing and exporting texts."""
