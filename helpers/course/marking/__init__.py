"""Marks written answers by rubric: on a served page, or in files shared with assistants.

`answer_queue` reads the answers, `views` and `review` turn them into data for the page in templates/, and `api`
answers its requests. `share` and `merge` serve assistants. The marks are stored by `gradebook.manual`.
"""
