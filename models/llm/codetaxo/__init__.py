"""CodeTaxo: a language model places a new term, asked as if to complete a Python program."""
