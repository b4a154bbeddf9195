"""What does LENS see, and what does its graph add?"""
