"""A gate for CI: fails the documents that are harder than a limit, and says where."""
