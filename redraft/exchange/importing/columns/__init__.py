"""Works out what a row's columns and values mean, and makes runs of them."""
