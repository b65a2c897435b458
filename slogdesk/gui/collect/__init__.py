"""The dialog that collects texts from the web."""
