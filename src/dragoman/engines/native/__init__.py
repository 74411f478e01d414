"""The engine for CPUs: Transformers in int8, on kernels of its own (docs/engine.md)."""
