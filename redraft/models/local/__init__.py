"""The entailment model that runs on this machine."""
