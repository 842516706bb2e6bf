"""The sentiment operations of Amazon Comprehend."""
