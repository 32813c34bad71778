"""What groups are like, once they are found."""
