"""Source texts of the sample projects."""
