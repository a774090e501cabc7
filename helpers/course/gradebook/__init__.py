"""Records, statuses, lateness and history. Nothing else opens gradebook.db."""
