"""The dialog that merges colleagues' projects and settles conflicts."""
