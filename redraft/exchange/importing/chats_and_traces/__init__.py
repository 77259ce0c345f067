"""Makes runs of chat transcripts and of traces."""
