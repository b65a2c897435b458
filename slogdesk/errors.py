"""Errors that a user can act on. Any other exception is a bug, and keeps its traceback."""


class UserError(Exception):
    """Shown as plain text. It names the bad value, the cause and what to do next."""
