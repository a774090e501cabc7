c = get_config()
c.ClearSolutions.code_stub = {'python': '# IHR CODE HIER\nraise NotImplementedError()'}
