"""Run a lecture's R script, and hold each `# prints:` line to what R and the lecture's Python print."""

import re
import subprocess

from helpers.course.release.r_scripts import r_files

CLAIM = re.compile(r"# prints:(.*)")
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")
MARKER = "<claim>"


def numbers(text):
    return NUMBER.findall(text.replace("−", "-"))


def rounds_from(claimed, values):
    digits, _, exponent = claimed.partition("e")
    half_unit = 0.5001 * 10 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    return any(abs(value - float(claimed)) <= half_unit for value in values)


def python_numbers(lecture):
    """With either sign, as that of a component is arbitrary, and as a share or a percentage."""
    outputs = [
        out for cell in lecture.cells for out in cell.get("outputs", []) if "image/png" not in out.get("data", {})
    ]
    printed = [float(n) for out in outputs for n in numbers(out.get("text") or out.data.get("text/plain", ""))]
    return [value * factor for value in printed for factor in (1, -1, 100, -100, 0.01, -0.01)]


def false_claims(lecture, name, folder):
    """What is wrong with the lecture's script. A claim is about the output since the claim before it."""
    for file, content in r_files(lecture, name).items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    [path] = folder.glob("r/*.R")
    script = path.read_text(encoding="utf-8")
    path.write_text(CLAIM.sub(f'\ncat("{MARKER}")', script), encoding="utf-8")
    run = subprocess.run(["Rscript", "--vanilla", path.name], cwd=path.parent, capture_output=True, text=True)
    if run.returncode:
        return [f"R stops: {run.stderr.strip()}"]
    faults, in_r, in_python = [], [], python_numbers(lecture)
    for claim, output in zip(CLAIM.findall(script), run.stdout.split(MARKER)[:-1], strict=True):
        in_r = [float(n) for n in numbers(output)] or in_r  # Two claims in a row are about the same output.
        faults += [f"R does not print {n}" for n in numbers(claim) if not rounds_from(n, in_r)]
        faults += [f"Python does not print {n}" for n in numbers(claim) if not rounds_from(n, in_python)]
    return faults
