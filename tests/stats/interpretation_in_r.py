"""What record_interpretation.R recorded, and the tables that it used."""

import json
from pathlib import Path

from helpers import datasets

RECORDED = json.loads((Path(__file__).parent / "data/interpretation.json").read_text())
TABLES = {
    "decathlon": datasets.load_decathlon().iloc[:, :10],
    "usarrests": datasets.load_usarrests(),
    "octane": datasets.load_octane().iloc[:, 1::5],
}
