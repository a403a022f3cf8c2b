"""The audit of a hand played elsewhere: what do its known cards prove?"""
