"""Works out how a draft looks, from its Markdown or from the Word file that it came in."""
