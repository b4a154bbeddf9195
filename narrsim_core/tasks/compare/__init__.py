"""Are these two the same story?"""
