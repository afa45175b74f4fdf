"""A file a command: its options and help. Each loads the library only when it runs."""
