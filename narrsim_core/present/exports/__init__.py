"""Results as files for a paper, a spreadsheet or a colleague."""
