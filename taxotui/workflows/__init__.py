"""One function per use case, shared by the app, the command line and the tests."""
