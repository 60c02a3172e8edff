"""Errors, how kernels are compiled and threaded, shared maths, safe file writing."""
