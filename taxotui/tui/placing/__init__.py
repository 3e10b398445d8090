"""CodeTaxo in the app."""
