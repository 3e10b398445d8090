"""Texts into vectors, by ONNX Runtime."""

import os

# The runtime reports to Microsoft unless this is set before it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
