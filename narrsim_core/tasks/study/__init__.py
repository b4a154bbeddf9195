"""Which method finds a story's relatives, and how sure are we?"""
