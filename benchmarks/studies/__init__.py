"""The parts of docs/study.md. `study.py` runs them."""
