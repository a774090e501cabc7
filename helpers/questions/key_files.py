"""Where a problem set keeps its key. Commands that only look for one need not load numpy."""

KEY_FILE = "key.py"
