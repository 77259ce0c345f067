"""Organises labelling: random samples, who has seen what, and who labels which draft."""
