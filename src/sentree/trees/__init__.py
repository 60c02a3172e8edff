"""Trees as objects and as flat arrays, bracket files, binarising."""
