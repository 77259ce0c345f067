"""Feeds the readers seeded mutations of valid inputs. docs/figures.md gives the method."""
