"""Quality checks. Nothing is re-exported, so that the configuration can import `catalogue` alone."""
