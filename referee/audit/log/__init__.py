"""The audit of one of our own logs: is it whole, sealed and fairly dealt?"""
