"""From kernels written in Python to machine code, by way of LLVM."""
