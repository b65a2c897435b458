"""The project file: schema, migrations and all the SQL."""
