"""What analysts see: queries, the data dictionary and the report."""
