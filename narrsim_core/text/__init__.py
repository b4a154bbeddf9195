"""`Document`, and the steps that read a story into one."""
