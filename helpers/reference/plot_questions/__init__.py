"""The plot questions, one module each: what a reader must see, and right and wrong drawings."""
