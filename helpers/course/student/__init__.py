"""The name under which class folders' settings know the release's exporter."""
