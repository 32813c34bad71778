"""Train the rule base that the default forecast ships with."""
