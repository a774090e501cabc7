c = get_config()
c.Execute.timeout = 3
