"""Matches in words, tables and charts."""
