"""Converts the class folder of an earlier release. No other package knows an older format."""
