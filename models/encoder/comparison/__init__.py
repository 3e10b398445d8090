"""Which of two versions of a taxonomy classifies better."""
