"""One module per command or family of commands. Each imports the library only when it runs."""
