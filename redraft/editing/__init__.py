"""What an editor should know about a text before it goes out."""
