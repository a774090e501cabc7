c = get_config()
c.IncludeHeaderFooter.header = 'header.ipynb'
c.IncludeHeaderFooter.footer = 'footer.ipynb'
