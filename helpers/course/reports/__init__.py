"""The pages that show results: feedback and the class report."""
