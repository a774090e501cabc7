"""The whole cycle on a simulated class."""
