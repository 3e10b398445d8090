"""The bi-encoder: embedding, training, comparing versions, export and classification.

Import from the module that you need: `settings`, `watch`, `errors` and `data.examples` load nothing heavy.
"""
