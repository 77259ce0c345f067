"""From a file as someone saved it to rows of the run format. `exchange.reader` is the way in."""
