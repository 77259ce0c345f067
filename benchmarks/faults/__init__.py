"""Kills, rival writers, a full disk and a read-only folder, through the real services. POSIX only."""
