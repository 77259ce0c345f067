"""The local verifier: an entailment model on this machine reads each claim beside its closest passages."""
