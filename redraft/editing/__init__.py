"""Works out what an editor should know about a text before it goes out: open findings and cautions."""
