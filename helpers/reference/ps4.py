"""What the test cells of release 1.0 import. The questions are in the shipped key."""

from helpers.reference.shipped import as_released

__getattr__ = as_released(__name__)
