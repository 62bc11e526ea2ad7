"""Getting displays into a web page: compact data, and a frame that needs nothing from outside."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Protocol, runtime_checkable

import numpy as np
from rjsmin import jsmin

from biomotion._common import Array
from biomotion._html import Markup, render
from biomotion.stimuli.encoding import encode
from biomotion.stimuli.overlay import Overlay, skeleton

type Window = tuple[float, float, float, float]  # left, bottom, right, top

MOST_POINTS = 5_000_000  # about 27 MB of page; a 10-minute recording at 120 Hz has 1.1 million
_LEVELS = 32767  # so that a change of position, with its sign, fits in two bytes

# The framed page cannot resize its own frame, so it reports its heights and this applies them. A
# notebook widget replaces the frame at each change, so the reader's settings are kept on the
# widget, and handed to the next frame. An attribute, unlike a script element, runs in a widget.
_ON_LOAD = Markup(
    "const keeper=this.closest('.widget-html')??this;"
    "window.addEventListener('message',({source,data})=>{if(source!==this.contentWindow)return;"
    "if(data.settings)keeper.readerSettings=data.settings;"
    "if(data.height>1)this.style.height=data.height+'px';"
    # A frame in a closed fold has no height yet, but may know what it will need on paper.
    "if(data.printed>1)this.style.setProperty('--printed',data.printed+'px')});"
    "this.contentWindow.postMessage({settings:keeper.readerSettings},'*')"
)
_FRAME_STYLE = "display:block;width:100%;max-width:56rem;height:420px;border:0;border-radius:8px"
_PRINT_STYLE = Markup(
    "@media print{iframe[class^=biomotion-]"
    "{height:var(--printed,420px)!important;break-inside:avoid}}"
)


@runtime_checkable
class Playable(Protocol):
    """What a page needs of a `Display`, which is built on this module and so is not imported."""

    @property
    def dots(self) -> Array: ...
    @property
    def fps(self) -> float: ...
    @property
    def title(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def joints(self) -> tuple[str, ...] | None: ...
    @property
    def overlay(self) -> Overlay | None: ...
    @property
    def notes(self) -> tuple[str, ...]: ...
    @property
    def window(self) -> Window | None: ...


@cache
def asset(name: str, package: str = __package__) -> str:
    """A file in a package's `web` folder: a script minified, or another file without indents."""
    text = (files(package) / "web" / name).read_text(encoding="utf-8")
    return jsmin(text) if name.endswith(".js") else "\n".join(map(str.strip, text.splitlines()))


def _bounds(*arrays: Array) -> list[float]:
    """The (left, bottom, right, top) of all points that are shown."""
    x, y = (np.concatenate([array[..., axis].ravel() for array in arrays]) for axis in (0, 1))
    if np.isnan(x).all() or np.isnan(y).all():
        return [0.0, 0.0, 1.0, 1.0]
    return [float(edge) for edge in (np.nanmin(x), np.nanmin(y), np.nanmax(x), np.nanmax(y))]


def window_of(display: Playable) -> list[float]:
    """The (left, bottom, right, top) that a page shows: the display's own, or one that fits it."""
    if display.window:
        return list(display.window)
    behind = [display.overlay.points] if display.overlay else []
    left, bottom, right, top = _bounds(display.dots, *behind)
    margin = 0.06 * ((top - bottom) or (right - left) or 1)
    return [left - margin, bottom - margin, right + margin, top + margin]


def pack(displays: Sequence[Playable], precision: float = 0) -> dict[str, Any]:
    """Displays as JSON-ready data for `unpack` in draw.js. Equal arrays are stored once.

    Each coordinate's path is stored as its changes from frame to frame, which compress well.
    precision: the smallest change of position to keep, in the displays' units. By default it is
        far below a pixel.
    """
    if (points := sum(display.dots.size for display in displays) // 2) > MOST_POINTS:
        raise ValueError(
            f"One page holds at most {MOST_POINTS:,} dot positions, and these displays have "
            f"{points:,}. Show fewer displays, or fewer frames."
        )
    arrays: list[dict[str, Any]] = []
    places: dict[tuple[Any, ...], int] = {}

    def store(points: Array) -> int:
        place = places.setdefault((points.shape, points.tobytes()), len(arrays))
        if place == len(arrays):
            left, bottom, right, top = _bounds(points)
            span = max(right - left, top - bottom) or 1
            # A long walk is far wider than it is high, and needs more levels to look smooth.
            step = min(span / _LEVELS, max((top - bottom) / 1000, span / _LEVELS**2))
            paths = (points - [left, bottom]).transpose(1, 2, 0)
            arrays.append(encode(paths, max(step, precision), [2]) | {"corner": [left, bottom]})
        return place

    def entry(display: Playable) -> dict[str, Any]:
        overlay = display.overlay or skeleton(display.dots, display.joints or ())
        has_overlay = bool(display.overlay or overlay.links)
        frames, dots, _ = display.dots.shape
        return {
            "dots": store(display.dots),
            "fps": display.fps,
            "title": display.title,
            "description": display.description or f"{dots} dots, over {frames} frames.",
            "notes": list(display.notes),
            "framed": display.window is not None,
            "window": window_of(display),
            "overlay": (
                {"points": store(overlay.points), "links": overlay.links, "label": overlay.label}
                if has_overlay
                else None
            ),
        }

    entries = [entry(display) for display in displays]
    return {"displays": entries, "arrays": arrays}


def script_data(data: Any) -> str:
    """JSON that is safe inside a script element, whatever text it holds."""
    text = json.dumps(data, separators=(",", ":"), default=lambda value: value.item())
    return text.replace("<", "\\u003c")


def iframe(
    name: str, data: Any, title: str, *, package: str = __package__, scripts: Sequence[str] = ()
) -> str:
    """A sandboxed, self-sizing frame that holds a package's `web/NAME.html` and runs `web/NAME.js`.

    The script finds `data` in the constant DATA, and beside it the functions of draw.js, frame.js
    and the package's other `scripts`.
    """
    own = [asset(script, package) for script in (*scripts, f"{name}.js")]
    start = f'"use strict";const DATA={script_data(data)};'
    code = Markup("\n".join([start, asset("draw.js"), asset("frame.js"), *own]))
    style, body = Markup(asset("frame.css")), Markup(asset(f"{name}.html", package))
    page = render(
        t'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        t"<style>{style}</style><body>{body}<script>{code}</script>"
    )
    # Within single quotes only these two need escaping, which keeps the JSON's quotes short.
    source = Markup(page.replace("&", "&amp;").replace("'", "&#39;"))
    frame = render(
        t'<div><iframe class="biomotion-{name}" title="{title}" sandbox="allow-scripts" '
        t'allow="fullscreen *" onload="{_ON_LOAD}" style="{_FRAME_STYLE}" '
        t"srcdoc='{source}'></iframe><style>{_PRINT_STYLE}</style></div>"
    )
    return str(frame)
