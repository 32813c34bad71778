"""A ranking in words, tables and charts."""
