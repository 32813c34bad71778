"""What a series says of its own future: rival forecasts, and how each has done before."""
