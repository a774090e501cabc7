"""The last cell of a problem set: is the saved notebook fit to hand in?"""

import os


def check_notebook(name: str) -> None:
    """Run the saved copy of problem set `name` in a fresh kernel and say what still needs doing."""
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # Grading, validation and this very check all run the cell that calls it.
    from helpers.checks.handin_review import review

    try:
        for paragraph in review(name):
            print(paragraph, end="\n\n", flush=True)
    except KeyboardInterrupt:
        print("The check was interrupted. Run this cell again to finish it.")
    except Exception as error:
        print(f"The check could not finish ({type(error).__name__}: {error}).")
        print("Restart the kernel, run all cells, and read each check's message before you hand in.")
