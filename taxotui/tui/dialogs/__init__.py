"""Questions that a command asks. Each is awaited through `app.ask`."""
