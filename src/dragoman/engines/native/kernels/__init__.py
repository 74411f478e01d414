"""The loops in which the time goes. tests/engines/native/test_kernels.py has the plain form of each.

A kernel works on the first `rows` rows of its arrays, and on each row by itself, in a fixed order. So a
sentence's numbers never depend on the rest of its batch. It checks no bounds: its caller must.
"""
