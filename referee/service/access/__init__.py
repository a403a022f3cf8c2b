"""Who is calling, what each caller may do, and how much."""
