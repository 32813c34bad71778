"""The names of the grouping methods, apart from their code, so that the help starts fast."""

METHODS = ("auto", "c-means", "closure", "ward", "average", "complete")
