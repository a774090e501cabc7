"""`course grade`: repairs each submission, runs it confined, and marks it from outside."""
