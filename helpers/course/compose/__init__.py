"""Makes a problem set from a list of other sets' parts and questions, for `course new --from`."""
