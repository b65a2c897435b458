"""An open project: queries, and edits that can be undone."""
