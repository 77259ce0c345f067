"""The Labelling page, and the question that protects a blind audit."""
