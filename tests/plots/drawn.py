"""Read back what a plot has drawn."""

from itertools import combinations

import numpy as np


def labels(ax):
    return {text.get_text(): text for text in ax.texts if text.get_text() and text.get_visible()}


def arrow_tips(ax):
    return np.array([text.xy for text in ax.texts if text.arrow_patch is not None])


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def line(ax, label):
    return next(line for line in ax.lines if line.get_label().startswith(label))


def label_boxes(ax):
    ax.figure.canvas.draw()
    return {name: text.get_window_extent() for name, text in labels(ax).items()}


def collisions(boxes):
    return [(a, b) for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])]
