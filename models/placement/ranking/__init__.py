"""The ranker's insides: an index of the concepts, features of each candidate, and a network to score them."""
