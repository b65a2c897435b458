"""What a pattern means: templates, enumeration and wording."""
