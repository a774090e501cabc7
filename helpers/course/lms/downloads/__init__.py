"""Takes an LMS download into submitted/.

`collect` runs the steps: `archive` unpacks, `layouts` and `plain_folder` read whose each file is, `attempts` groups
the files, `group_names` tells groups from people, `hand_ins` chooses the student to file each submission under, and
`filing` moves the folders. `one_student` files work that did not come through the LMS.
"""
