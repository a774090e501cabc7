"""Ready-made plot questions: requirements, other right versions and known mistakes."""
