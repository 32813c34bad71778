"""The fuzzy rules: trained beforehand, pooled over a table, and on the calendar."""
