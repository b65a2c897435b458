"""Data files that ship with SlogDesk."""
