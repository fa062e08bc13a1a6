"""Reading a plan from Markdown, from the form and from JSON."""
