"""Takes an LMS download into submitted/.

`collect` runs the steps: `archive` unpacks, `layouts` and `plain_folder` read whose each file is, `attempts` and
`hand_ins` group the files, `placing` chooses the student to file them under, and `filing` moves the folders.
"""
