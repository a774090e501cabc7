c = get_config()
c.Autograde.exclude_overwriting = {'geometry-module': ['shapes.py']}
