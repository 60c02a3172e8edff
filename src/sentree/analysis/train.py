"""`sentree.train`."""
