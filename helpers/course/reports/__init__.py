"""The pages that show results: feedback, the class report and solutions."""
