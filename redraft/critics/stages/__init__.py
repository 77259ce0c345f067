"""The stages of a critic. Each adds its judgement to an assessment."""
