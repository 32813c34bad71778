"""The methods that find groups, and the tests of what they find."""
