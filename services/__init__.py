"""What a user can do. The only place where the library meets storage."""
