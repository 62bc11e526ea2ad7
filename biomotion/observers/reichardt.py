"""The Reichardt stage (Song & Perona 2000, appendix): from two frames to moving features.

The motion energy is E(x, y, vx, vy) = f1(x, y) f2(x + vx, y + vy), where f1 and f2 are the blurred
frames, and a feature is a local maximum of E. Neither factor is ever negative, so E peaks exactly
where both do. Pairing the peaks of two pictures therefore finds the maxima of the 4-D volume.

Three conventions make that exact. A cell's neighbours are those whose start (x, y) and end
(x + vx, y + vy) each lie within a pixel of its own. The range of velocities is applied after the
search. And of two equally bright pixels, the later in row order wins (see `TILT`).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from biomotion._common import Array, require_integer, require_number
from biomotion._compile import compiled
from biomotion.stimuli.noise import HEIGHT, WIDTH

#: Pixel number i of a blurred frame is multiplied by 1 + TILT * i, which breaks ties.
TILT = 1e-12
_MOST_FEATURES = 2_000_000
_SPECK = 5  # pixels: no figure is this small, but every figure in metres or body heights is
_BLOCK = 16  # the filter's rows are padded to a multiple of this, so that they vectorise whole


@dataclass(frozen=True)
class FrontEnd:
    """A bank of Reichardt detectors. All its settings are in screen pixels.

    blur: the standard deviation of the Gaussian filter; 0 for none.
    reach: the largest |vx| and |vy| that has a detector.
    grid: the spacing of the detectors, and so the step of positions and velocities.
    screen: the width and height that the detectors cover; by default the paper's.

    >>> eye = FrontEnd()
    >>> eye.features(eye.render([[50, 100]]), eye.render([[53, 99]])).tolist()
    [[50.0, 100.0, 3.0, -1.0]]
    """

    blur: float = 5.0
    reach: int = 8
    grid: int = 1
    screen: tuple[int, int] = (WIDTH, HEIGHT)

    def __post_init__(self) -> None:
        require_number(self.blur, "blur", 0, 20)
        require_integer(self.reach, "reach", require_integer(self.grid, "grid", 1, 10), 50)
        if np.shape(self.screen) != (2,):
            raise ValueError(f"screen must be (width, height) in pixels, not {self.screen!r}.")
        sides = tuple(
            require_integer(side, "A side of the screen", 10, 4_000) for side in self.screen
        )
        object.__setattr__(self, "screen", sides)

    def render(self, dots: ArrayLike) -> Array:
        """An `image[y, x]`, with one cell of the grid lit for each of the (dots, 2) in pixels.

        Row 0 is the bottom of the screen. Dots that are NaN or off the screen are not drawn.
        """
        points = np.asarray(dots, dtype=float)
        if points.ndim != 2 or points.shape[1] != 2:
            raise ValueError(
                f"One frame's dots have the shape (dots, 2), not {points.shape}. "
                "Pick a frame, as in display.dots[0]."
            )
        image, cells = np.zeros(self._shape), self._cells(points[None])
        image.flat[cells[cells >= 0]] = 1
        return image

    def filter(self, image: ArrayLike) -> Array:
        """The blurred frame f, scaled so that a lone dot has a peak of 1, with its ties broken."""
        blurred = self._canvas_of(image).picture
        return blurred * (1 + TILT * np.arange(blurred.size).reshape(blurred.shape))

    def peaks(self, image: ArrayLike) -> Array:
        """The (x, y) of each local maximum of the blurred frame, in screen pixels."""
        return self._canvas_of(image).peaks() * self.grid

    def features(self, first: ArrayLike, second: ArrayLike) -> Array:
        """The local maxima of the energy between two images: (features, 4) of x, y, vx, vy."""
        if np.shape(first) != np.shape(second):
            raise ValueError(
                f"The images differ in shape: {np.shape(first)} and {np.shape(second)}. "
                "Render both with the same front end."
            )
        return _matches(self.peaks(first), self.peaks(second), self.reach)

    def watch(self, dots: ArrayLike) -> list[Array]:
        """The features of frames 0-1, of frames 2-3 and so on, from (frames, dots, 2) in pixels."""
        peaks = self._peaks_in_pairs(dots)
        return [_matches(starts, ends, self.reach) for starts, ends in peaks]

    def velocity_errors(self, dots: ArrayLike, followed: int) -> Array:
        """The measured velocity less the true one, (features, 2), of the first `followed` dots.

        A dot's feature runs from the peak nearest to it in the first frame of a pair to the peak
        nearest to it in the second. A dot that is hidden, or has no such feature, has no row.
        """
        frames, errors = np.asarray(dots, dtype=float), [np.empty((0, 2))]
        for pair, peaks in enumerate(self._peaks_in_pairs(frames)):
            true = frames[2 * pair : 2 * pair + 2, :followed]
            true = true[:, np.isfinite(true).all(axis=(0, 2))]
            if all(map(len, peaks)):
                start, end = (
                    found[np.square(points[:, None] - found).sum(axis=2).argmin(axis=1)]
                    for points, found in zip(true, peaks, strict=True)
                )
                within_reach = (abs(end - start) <= self.reach).all(axis=1)
                errors.append((end - start - (true[1] - true[0]))[within_reach])
        return np.concatenate(errors)

    def _peaks_in_pairs(self, dots: ArrayLike) -> list[tuple[Array, Array]]:
        frames = np.asarray(dots, dtype=float)
        if frames.ndim != 3 or frames.shape[2] != 2 or len(frames) % 2:
            raise ValueError(
                f"Expected (frames, dots, 2) with an even number of frames, not {frames.shape}. "
                "Frames are taken in pairs, as in display.dots[:10]."
            )
        canvas, lit, peaks = _Canvas(self._shape, self._kernel), np.ones(frames.shape[1]), []
        for cells in self._cells(frames):
            canvas.paint(cells, lit)
            peaks.append(canvas.peaks() * self.grid)
        return list(zip(peaks[::2], peaks[1::2], strict=True))

    def _cells(self, frames: Array) -> Array:
        """The number of the cell that each dot lights, or -1, in rising order within each frame."""
        x, y = frames[..., 0], frames[..., 1]
        seen = (x >= 0) & (x < self.screen[0]) & (y >= 0) & (y < self.screen[1])
        _require_pixels(x, y, seen, self.screen)
        column, row = (np.where(seen, v, 0).astype(np.int64) // self.grid for v in (x, y))
        return np.sort(np.where(seen, row * self._shape[1] + column, -1), axis=1)

    def _canvas_of(self, image: ArrayLike) -> _Canvas:
        pixels = np.asarray(image, dtype=float)
        cells = np.flatnonzero(pixels != 0)  # NaN and negative pixels are among these
        lit = pixels.flat[cells]
        if pixels.ndim != 2 or pixels.size == 0 or not ((lit > 0) & (lit < np.inf)).all():
            raise ValueError(
                "An image must be a 2-D array of finite brightnesses, none negative. "
                "Make one from dots with render()."
            )
        canvas = _Canvas(pixels.shape, self._kernel)
        canvas.paint(cells, lit)
        return canvas

    @cached_property
    def _shape(self) -> tuple[int, int]:
        return -(-self.screen[1] // self.grid), -(-self.screen[0] // self.grid)

    @cached_property
    def _kernel(self) -> Array:
        sigma = self.blur / self.grid
        radius = int(4 * sigma + 0.5)  # where scipy.ndimage.gaussian_filter cuts it off
        return np.exp(-0.5 * (np.arange(-radius, radius + 1) / max(sigma, 1e-9)) ** 2)


def _require_pixels(x: Array, y: Array, seen: Array, screen: tuple[int, int]) -> None:
    """Refuse dots that are plainly in some other unit: mostly off the screen, or in a speck."""
    shown = np.isfinite(x) & np.isfinite(y)
    count = np.count_nonzero(shown)
    if count < 2 * len(x):  # one dot a frame can be anywhere
        return
    x, y = x[shown], y[shown]
    low, high = y.min(), y.max()
    on_the_floor = max(-low, high) < _SPECK
    speck = count >= 5 * len(seen) and high - low < _SPECK and np.ptp(x) < _SPECK
    share_seen = np.count_nonzero(seen) / count
    too_large = high - low > 2 * screen[1] and share_seen < 0.5
    if on_the_floor or speck or too_large or share_seen < 0.1:
        raise ValueError(
            f"The front end takes dots in pixels, on a screen of {screen[0]} by {screen[1]}, but "
            f"these run from {x.min():.3g} to {x.max():.3g} across and from {low:.3g} to "
            f"{high:.3g} up. Make dots with Treadmill(walk).dots(). For a display of any size, use "
            "Observer(Treadmill(walk)).features(display)."
        )


class _Canvas:
    """A blurred frame, inside a margin wide enough that the filter is never clipped.

    NumPy makes every array, and the compiled functions fill them, which saves seconds of compiling.
    """

    def __init__(self, shape: tuple[int, ...], kernel: Array) -> None:
        self.rows, self.columns = shape
        self.kernel, self.margin = kernel, len(kernel) // 2 + 1
        self.taps = np.concatenate([kernel, np.zeros(-len(kernel) % _BLOCK)])
        self.whole = np.empty((self.rows + 2 * self.margin, self.columns + len(self.taps) + 1))
        self.found = np.empty(((self.rows + 1) // 2 * ((self.columns + 1) // 2), 2))
        self.count = 0

    @property
    def picture(self) -> Array:
        return self.whole[self.margin :, self.margin :][: self.rows, : self.columns]

    def paint(self, cells: Array, brightness: Array) -> None:
        """Start afresh, stamp the filter once on each of these cells, and find the peaks."""
        size = self.rows, self.columns
        self.count = _paint(
            cells, brightness, self.kernel, self.taps, *size, self.whole, self.found
        )

    def peaks(self) -> Array:
        """The (x, y) of each local maximum, in cells, until `paint` overwrites them."""
        return self.found[: self.count]


def _matches(starts: Array, ends: Array, reach: int) -> Array:
    """Every start with every end within reach, as features. Both come sorted by y."""
    count = _fill_matches(starts, ends, reach, np.empty((0, 4)))
    if count > _MOST_FEATURES:
        raise ValueError(f"Over {_MOST_FEATURES:,} features. Use more blur or a shorter reach.")
    features = np.empty((count, 4))
    _fill_matches(starts, ends, reach, features)
    return features


@compiled(fastmath=True, error_model="numpy")
def _paint(
    cells: Array,
    brightness: Array,
    kernel: Array,
    taps: Array,
    rows: int,
    columns: int,
    whole: Array,
    found: Array,
) -> int:
    """The number of peaks, once the filter is stamped on each cell. Fills `whole` and `found`.

    A frame is one call, because threads queue for the interpreter lock after each.
    """
    for y in range(whole.shape[0]):
        for x in range(whole.shape[1]):
            whole[y, x] = 0
    previous = -1
    for k in range(len(cells)):
        if cells[k] > previous:
            previous = cells[k]
            top, left = previous // columns + 1, np.uint64(previous % columns + 1)
            for row in range(len(kernel)):
                weight = brightness[k] * kernel[row]
                for i in range(np.uint64(len(taps))):
                    whole[top + row, left + i] += weight * taps[i]
    edge = len(kernel) // 2  # nothing beyond the picture may beat a peak
    for x in range(whole.shape[1]):
        whole[edge, x] = whole[edge + rows + 1, x] = 0
    for y in range(whole.shape[0]):
        whole[y, edge] = whole[y, edge + columns + 1] = 0
    return _find_peaks(whole, edge, rows, columns, found)


@compiled(fastmath=False, no_cpython_wrapper=True)  # ties are broken in the last digits
def _find_peaks(whole: Array, edge: int, rows: int, columns: int, found: Array) -> int:
    """The number of peaks, which go into `found`. Row and column `edge` are the dark border."""
    count, sideways, upwards = 0, 1 + TILT, 1 + TILT * columns
    for y in range(rows):
        below, row, above = (
            whole[edge + y, edge:],
            whole[edge + y + 1, edge:],
            whole[edge + y + 2, edge:],
        )
        hopeful = 0  # a pass without branches, so that the many rows with no peak cost little
        for x in range(columns):
            value = row[x + 1]
            hopeful += (
                (value * sideways > row[x])
                & (value > row[x + 2])
                & (value * upwards > below[x + 1])
                & (value > above[x + 1])
            )
        for x in range(columns if hopeful else 0):
            value = row[x + 1]
            if value > row[x + 2] * sideways and value * sideways > row[x]:
                wins = True
                for i in range(3):
                    wins &= value > above[x + i] * (1 + TILT * (columns + i - 1))
                    wins &= value * (1 + TILT * (columns + 1 - i)) > below[x + i]
                if wins:
                    found[count, 0], found[count, 1] = x, y
                    count += 1
    return count


@compiled(nogil=False)
def _fill_matches(starts: Array, ends: Array, reach: int, features: Array) -> int:
    """The number of matches. As many as there is room for go into `features`."""
    count = first = 0
    for i in range(len(starts)):
        x, y = starts[i, 0], starts[i, 1]
        while first < len(ends) and ends[first, 1] < y - reach:
            first += 1
        for j in range(first, len(ends)):
            vx, vy = ends[j, 0] - x, ends[j, 1] - y
            if vy > reach:
                break
            if -reach <= vx <= reach:
                if count < len(features):
                    features[count, 0], features[count, 1] = x, y
                    features[count, 2], features[count, 3] = vx, vy
                count += 1
    return count
