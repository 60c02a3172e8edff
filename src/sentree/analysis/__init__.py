"""Analyzer, Document and Phrase."""
