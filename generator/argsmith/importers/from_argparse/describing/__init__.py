"""From the records of a parser to the description. What has no code is left out and reported."""
