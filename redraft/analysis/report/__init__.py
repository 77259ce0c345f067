"""The data behind the HTML report and `redraft stats`."""
