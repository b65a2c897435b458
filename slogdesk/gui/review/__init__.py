"""The Review view: accept, reject and repair concept nodes."""
