"""A forecast in words, tables and charts."""
