"""Sentences, windows, model inputs, term matching and topics."""
