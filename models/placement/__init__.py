"""Where a new term belongs, worked out offline. Nothing is re-exported, so importing this is cheap."""
