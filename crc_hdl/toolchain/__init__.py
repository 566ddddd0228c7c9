"""Outside programs: running them, and reading what they report."""
