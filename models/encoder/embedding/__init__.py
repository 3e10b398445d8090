"""Texts into vectors, by ONNX Runtime."""
