"""Words, sentences, quotes and differences. Offsets count code points, end excluded."""
