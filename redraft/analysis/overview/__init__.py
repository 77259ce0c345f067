"""The Overview's figures: whether revising helped, and why loops stopped."""
