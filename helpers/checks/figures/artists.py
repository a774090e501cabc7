"""Turns a matplotlib figure into plain data: what is drawn, where, and whether it can be seen."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr
from typing import Any

import numpy as np
from matplotlib import category, collections, colors, container, legend, lines, patches, quiver, text, ticker

RawMark = dict[str, Any]
MARGIN = 0.01  # A point this share of the view beyond an edge still shows.
LABEL_NAMES = ("set_xlabel", "set_ylabel", "xlabel", "ylabel")


def describe_figure(artist: Any) -> dict[str, Any]:
    """Return the whole figure that this artist belongs to. If it is an Axes, it comes first."""
    panels = sorted(artist.figure.axes, key=lambda ax: ax is not artist)
    insets = [child for ax in panels for child in ax.child_axes if hasattr(child, "plot")]
    # matplotlib remarks on odd limits as it settles them, and nbgrader fails a test that writes to stderr.
    with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        return {"drawing": [_describe_axes(ax) for ax in panels + insets], "legend": _legend_entries(artist.figure)}


def _describe_axes(ax: Any) -> dict[str, Any]:
    """Return the fields of a `Panel`. Its marks are in the Axes' data coordinates."""
    ax.get_xlim()  # Settles the automatic limits, which the aspect may then widen.
    ax.apply_aspect()
    marks = [*_lines(ax), *_collections(ax), *_bars(ax), *_patches(ax), *_annotations(ax)]
    return {
        "marks": [mark for mark in marks if len(mark["xy"])],
        "words": _words(ax),
        "xlabel": _label(ax, "x"),
        "ylabel": _label(ax, "y"),
        "label_assigned": any(isinstance(vars(ax).get(name), str) for name in LABEL_NAMES),
        "xscale": ax.get_xscale(),
        "yscale": ax.get_yscale(),
        "equal_aspect": _has_equal_aspect(ax),
        "limits": np.column_stack([ax.get_xlim(), ax.get_ylim()]),
        "box": ax.get_position().get_points(),
        "column": min(map(id, ax.get_shared_x_axes().get_siblings(ax))),
        "ticks": _written_ticks(ax.xaxis),
        "has_image": bool(ax.images),
    }


def _has_equal_aspect(ax: Any) -> bool:
    if ax.get_aspect() != "auto":
        return bool(ax.get_aspect() == 1)
    # Automatic limits in a box of any shape agree only by chance.
    on_purpose = ax.get_box_aspect() or not (ax.get_autoscalex_on() or ax.get_autoscaley_on())
    return bool(on_purpose and math.isclose(ax.bbox.height / ax.bbox.width, ax.get_data_ratio(), rel_tol=0.02))


def _label(ax: Any, axis: str) -> str:
    """Return the axis's own label, or else that of a twin, of a panel that shares the axis, or of the figure."""
    shared, place = getattr(ax, f"get_shared_{axis}_axes")(), ax.get_position(original=True).bounds
    kin = [other for other in ax.figure.axes if shared.joined(ax, other) or other.get_position(True).bounds == place]
    rulers = [getattr(each, f"{axis}axis") for each in [ax, *kin] if each.axison]
    labels = [each.label.get_text().strip() for each in rulers if each.get_visible() and _is_legible(ax, each.label)]
    return next(filter(None, labels), getattr(ax.figure, f"get_sup{axis}label")().strip())


def _written_ticks(axis: Any) -> list[tuple[float, str]]:
    """Return the ticks' places and labels, where the labels are not matplotlib's own numbers."""
    formatter = axis.get_major_formatter()
    if not isinstance(formatter, ticker.FixedFormatter | ticker.FuncFormatter | category.StrCategoryFormatter):
        return []
    places = axis.get_majorticklocs()
    return [(float(x), str(label)) for x, label in zip(places, formatter.format_ticks(places), strict=True)]


def _words(ax: Any) -> list[tuple[str, np.ndarray]]:
    """Return each text that can be read, with its place."""
    return [
        (each.get_text(), _text_place(ax, each))
        for each in ax.texts
        if each.get_text() and _is_legible(ax, each) and not _is_dropped(ax, each)
    ]


def _legend_entries(figure: Any) -> list[tuple[str, list[str]]]:
    """Return the text and the look of each entry, in the legends of the figure and of all its Axes."""
    boxes = [*figure.legends, *(child for ax in figure.axes for child in [ax.get_legend(), *ax.artists])]
    return [
        (label.get_text(), _look(handle))
        for box in dict.fromkeys(boxes)
        if isinstance(box, legend.Legend) and box.get_visible()
        for label, handle in zip(box.get_texts(), box.legend_handles, strict=False)
        if handle is not None and label.get_text().strip()
    ]


def _is_legible(ax: Any, words: Any) -> bool:
    boxed = words.get_bbox_patch() is not None
    return words.get_visible() and (boxed or _stands_out(ax, colors.to_rgba(words.get_color(), words.get_alpha())))


def _mark(ax: Any, artist: Any, kind: str, xy: Any, inked: Any = True, **more: Any) -> RawMark:
    """Return the fields of a `Mark`."""
    xy = np.ma.filled(np.ma.asarray(xy, float), np.nan).reshape(-1, 2)
    return {
        "kind": kind,
        "xy": xy,
        "inked": bool(inked and artist.get_visible() and ax.get_visible()),
        "in_view": _in_view(ax, xy) | (not artist.get_clip_on()),
        "look": _look(artist),
        **more,
    }


def _in_view(ax: Any, xy: Any) -> Any:
    shares = (ax.transScale + ax.transLimits).transform(xy)
    return (np.abs(shares - 0.5) <= 0.5 + MARGIN).all(axis=-1)


def _to_data(ax: Any, transform: Any, xy: Any) -> Any:
    return xy if transform is ax.transData or not len(xy) else (transform - ax.transData).transform(xy)


def _stands_out(ax: Any, paints: Any) -> bool:
    """Return whether one of these colours can be told from the background."""
    rgba, behind = colors.to_rgba_array(paints), ax.get_facecolor() if ax.get_facecolor()[3] else (1, 1, 1)
    return bool((np.abs(rgba[:, :3] - behind[:3]).max(axis=1, initial=0) * rgba[:, 3] > 0.02).any())


def _is_painted(ax: Any, shape: Any) -> bool:
    outlined = np.any(shape.get_linewidth()) and _stands_out(ax, shape.get_edgecolor())
    return bool(outlined or _stands_out(ax, shape.get_facecolor()))


def _look(artist: Any) -> list[str]:
    """Return the colour, then whatever else tells this artist from another of that colour."""
    if isinstance(artist, lines.Line2D):
        return [colors.to_hex(artist.get_color()), str(artist.get_marker()), str(artist.get_linestyle())]
    paints = np.vstack([colors.to_rgba_array(artist.get_facecolor()), colors.to_rgba_array(artist.get_edgecolor())])
    return [next((colors.to_hex(paint) for paint in paints if paint[3]), ""), "", ""]


def _lines(ax: Any) -> Iterator[RawMark]:
    for line in ax.lines:
        paints = [line.get_color(), line.get_markerfacecolor(), line.get_markeredgecolor()]
        stroke, *marker = colors.to_rgba_array(paints, line.get_alpha())
        joined = line.get_linestyle() != "None" and line.get_linewidth() > 0 and _stands_out(ax, stroke)
        dotted = str(line.get_marker()).strip().lower() not in ("none", "") and line.get_markersize() > 0
        dotted = dotted and _stands_out(ax, marker)
        transform = line.get_transform()
        xy, through = _to_data(ax, transform, line.get_xydata()), None
        if isinstance(line, lines.AxLine):
            start = np.asarray(line.get_xy1(), float)
            second = line.get_xy2() if line.get_slope() is None else start + (1, line.get_slope())
            through = np.array([start, second], float)
        # By identity: until the axes have been rescaled to their data, all these transforms compare equal.
        is_guide = through is not None or transform is ax.get_yaxis_transform() or transform is ax.get_xaxis_transform()
        kind = "line" if (joined or not dotted) and len(xy) > 1 else "dots"
        inked = dotted or (joined and kind == "line")
        yield _mark(ax, line, kind, xy, inked, dotted=bool(dotted), is_guide=is_guide, through=through)


def _collections(ax: Any) -> Iterator[RawMark]:
    for group in ax.collections:
        group.update_scalarmappable()
        inked = _is_painted(ax, group)
        if isinstance(group, quiver.Quiver):
            own_scale = group.scale is None or getattr(group, "scaled_itself", False)
            group.scaled_itself = own_scale  # type: ignore[attr-defined]  # Drawing fills in `scale`.
            for ends in _quiver_ends(ax, group):
                yield _mark(ax, group, "arrow", ends, inked, heads=[False, True], own_scale=own_scale)
        elif isinstance(group, collections.LineCollection):
            for stroke in group.get_segments():
                yield _mark(ax, group, "line", _to_data(ax, group.get_transform(), stroke), inked)
        elif isinstance(group, collections.PathCollection):
            xy = _to_data(ax, group.get_offset_transform(), group.get_offsets())
            yield _mark(ax, group, "dots", xy, inked and np.any(group.get_sizes() > 0), dotted=True)
        elif isinstance(group, collections.PolyCollection) and group.get_transform() is ax.transData:
            yield from (_mark(ax, group, "area", outline.vertices, inked) for outline in group.get_paths())


def _quiver_ends(ax: Any, arrows: Any) -> Any:
    """Return each arrow's tail and tip as they appear, since quiver may choose its own lengths and angles."""
    as_given = isinstance(arrows.angles, str) and arrows.angles == arrows.scale_units == "xy"
    if as_given and arrows.scale and arrows.pivot == "tail":
        fields = np.broadcast(arrows.X, arrows.Y, arrows.U / arrows.scale, arrows.V / arrows.scale)
        return [[(x, y), (x + u, y + v)] for x, y, u, v in fields]
    if arrows.stale:
        ax.figure.draw_without_rendering()
    anchors = arrows.get_offset_transform().transform(arrows.get_offsets())
    outlines = [arrows.get_transform().transform(path.vertices) for path in arrows.get_paths()]
    if len(outlines) == 1:
        outlines *= len(anchors)
    return [
        ax.transData.inverted().transform(anchor + [(outline[0] + outline[6]) / 2, outline[3]])
        for anchor, outline in zip(anchors, outlines, strict=False)
    ]


def _bars(ax: Any) -> Iterator[RawMark]:
    rows = [row for row in ax.containers if isinstance(row, container.BarContainer) and len(row)]
    painted = sorted((bar for row in rows for bar in row if bar.axes), key=lambda bar: bar.get_zorder())
    for row in (row for row in rows if row[0].axes):
        lying = row.orientation == "horizontal"
        places = [bar.get_center()[int(lying)] for bar in row]
        tops = np.array([bar.get_bbox().p1[1 - lying] for bar in row])
        ends = np.column_stack([tops, places] if lying else [places, tops])
        covered = any(_covers(other, bar) for bar in row if bar.axes for other in painted[painted.index(bar) + 1 :])
        sizes = np.asarray(row.datavalues, float)
        for heights in [sizes] if lying or np.allclose(tops, sizes) else [sizes, tops]:  # Stacked bars show both.
            xy, inked = np.column_stack([places, heights]), _is_painted(ax, row[0])
            yield _mark(ax, row[0], "bars", xy, inked, lying=lying, covered=covered, in_view=_in_view(ax, ends))


def _covers(front: Any, back: Any) -> bool:
    """Return whether an opaque, taller bar hides another completely."""
    if front.get_height() <= back.get_height() * 1.01 or front.get_facecolor()[3] < 1 or not front.get_visible():
        return False
    return all(front.get_bbox().padded(1e-9).contains(*corner) for corner in back.get_bbox().get_points())


def _patches(ax: Any) -> Iterator[RawMark]:
    for patch in [*ax.patches, *(each for each in ax.figure.artists if isinstance(each, patches.ConnectionPatch))]:
        heads = [False, True]
        if isinstance(patch, patches.FancyArrow):  # It has no public getter for its ends.
            x, y, u, v = (np.squeeze(getattr(patch, f"_{name}")) for name in ("x", "y", "dx", "dy"))
            ends = _to_data(ax, patch.get_data_transform(), [(x, y), (x + u, y + v)])
        elif isinstance(patch, patches.Arrow):
            ends = patch.get_patch_transform().transform([(0, 0), (1, 0)])
        elif isinstance(patch, patches.ConnectionPatch):
            ends, heads = [patch.xy1, patch.xy2], _heads(patch)
        elif isinstance(patch, patches.FancyArrowPatch):
            ends, heads = getattr(patch, "_posA_posB", None) or [], _heads(patch)
        else:
            if isinstance(patch, patches.StepPatch):
                heights, edges, _ = patch.get_data()
                steps = np.column_stack([(edges[:-1] + edges[1:]) / 2, heights])
                yield _mark(ax, patch, "bars", steps, _is_painted(ax, patch))
            continue
        yield _mark(ax, patch, "arrow", ends, _is_painted(ax, patch), heads=heads)


def _heads(arrow: Any) -> list[bool]:
    """Return whether there is a head at the start, and whether at the end."""
    style = getattr(arrow.get_arrowstyle(), "arrow", "->")
    return [style.startswith("<"), style.endswith(">")]


def _annotations(ax: Any) -> Iterator[RawMark]:
    for note in ax.texts:
        if isinstance(note, text.Annotation) and (arrow := note.arrow_patch) is not None:
            ends, inked = [_text_place(ax, note), _target(ax, note)], note.get_visible() and _is_painted(ax, arrow)
            in_view, captioned = np.full(2, not _is_dropped(ax, note)), bool(note.get_text())
            yield _mark(ax, arrow, "arrow", ends, inked, heads=_heads(arrow), in_view=in_view, captioned=captioned)


def _place(ax: Any, note: Any, xy: Any, system: Any) -> np.ndarray:
    """Convert a point from one of an annotation's coordinate systems to the data's."""
    xy = np.array([np.squeeze(ax.convert_xunits(xy[0])), np.squeeze(ax.convert_yunits(xy[1]))], float)
    if isinstance(system, str) and system == "data":
        return xy
    # Only this private method knows all the coordinate systems of an annotation.
    return np.asarray(_to_data(ax, note._get_xy_transform(None, system), xy))


def _target(ax: Any, note: Any) -> np.ndarray:
    return _place(ax, note, list(note.xy), note.xycoords)


def _text_place(ax: Any, words: Any) -> np.ndarray:
    if isinstance(words, text.Annotation):
        return _place(ax, words, list(words.xyann), words.anncoords)
    return np.asarray(_to_data(ax, words.get_transform(), np.array(words.get_unitless_position(), float)))


def _is_dropped(ax: Any, words: Any) -> bool:
    """Return whether matplotlib leaves this annotation out, as it does one that points beyond the view."""
    if not isinstance(words, text.Annotation):
        return False
    clips = words.get_annotation_clip()
    return bool((clips or (clips is None and words.xycoords == "data")) and not _in_view(ax, _target(ax, words)))
