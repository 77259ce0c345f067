"""One reading of a draft and its sources, which every check and verifier shares."""
