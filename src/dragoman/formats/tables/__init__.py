"""Tables of any format: cutting text into rows, reading headers, and choosing the two columns."""
