"""Labels that can be believed: random samples, who has seen what, and who labels which draft."""
