"""Results as sentences and tables, for the pages, the reports and the terminal."""
