"""The report page, the live editor and the JSON API."""
