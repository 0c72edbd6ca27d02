"""Reading and writing files: a module for each format, and outputs that are whole or absent."""
