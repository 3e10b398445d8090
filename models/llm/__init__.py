"""Language models: providers, and the methods that use them."""
