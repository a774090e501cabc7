"""R's functions, data sets and plots for the course."""
