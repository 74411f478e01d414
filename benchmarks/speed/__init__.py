"""The parts of translating.py."""
