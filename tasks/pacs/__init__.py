"""Films straight from a PACS."""
