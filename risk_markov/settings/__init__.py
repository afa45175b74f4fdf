"""From what users give (names, files, arrays, functions) to rules and policies."""
