"""A backtest in words, tables and charts."""
