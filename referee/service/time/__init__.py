"""The clock, outages, deadlines, and the ticker that looks at them."""
