"""Signatures, the threshold grid, cross-validation and extraction scores."""
