"""What a model is asked: templates, the listing of concepts, and its division into parts."""
