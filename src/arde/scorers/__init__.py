"""Everything that answers: given a sentence and an aspect, which two distributions?"""
