"""Labels and labelled texts, as the recipes see them."""
