"""The sizes past which a document is refused. docs/documents.md states them for users."""

MAX_FILE_BYTES = 100_000_000
MAX_CHARACTERS = 10_000_000
MAX_EXPANDED_BYTES = 50_000_000  # of the XML inside a Word file, which is parsed in memory
MAX_PAGES = 5_000
MAX_NESTING = 200
