"""Slow, obvious float64 versions of the kernels, written from the equations, and inputs to compare on."""
