"""HTTP: our own API, CoreNLP's protocol, and the live page."""
