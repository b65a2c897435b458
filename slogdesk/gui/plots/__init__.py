"""The plots that Review and Evaluate share."""
