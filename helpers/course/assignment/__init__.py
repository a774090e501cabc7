"""One model of a problem set: read it, prove it, render it for release."""
