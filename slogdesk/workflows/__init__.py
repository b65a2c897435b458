"""What the window and the commands both call."""
