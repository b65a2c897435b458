"""The window: thin views over the workflows, and the only code that imports Qt."""
