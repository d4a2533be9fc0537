"""Times gridlens on the CPU beside OpenCV and Halide, by turns: cpu.py GRIDLENS [PART_OF_FLAGS]."""

import functools
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2
import halide as hl
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
Filter = Callable[[Picture, Picture], object]

WIDTH, HEIGHT = 3840, 2160
ROUNDS = 5
EDGE = cv2.BORDER_REPLICATE
WITHOUT_AVX512 = {
    "GRIDLENS_NO_AVX512": "1",
    "OPENCV_CPU_DISABLE": "AVX512-SKX",
    "OPENCV_IPP": "avx2",
    "HL_JIT_TARGET": "x86-64-linux-avx2-avx-fma-f16c-sse41",
}


@functools.cache
def pictures(floats: bool) -> list[tuple[Picture, Picture]]:
    """Sources and results, so many that the cache holds none of the one in use."""
    source: Picture = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, 4), np.uint8)
    source[..., 3] = 255
    if floats:
        source = source.astype(np.float32) / 255
    return [(source.copy(), source.copy()) for _ in range(4)]


def milliseconds(run: Filter, floats: bool) -> float:
    times = []
    for source, result in pictures(floats) * 3:
        start = time.perf_counter()
        run(source, result)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def halide_blur(radius: int) -> Filter:
    """Sums in 16 bits over the interleaved bytes, down and then across. No border."""
    given, side = hl.ImageParam(hl.UInt(8), 2), 2 * radius + 1
    x, y, row = hl.Var(), hl.Var(), hl.Var()
    columns, means = hl.Func(), hl.Func()
    columns[x, y] = sum(hl.u16(given[x, y + dy]) for dy in range(side))
    window = sum(columns[x + 4 * dx, y] for dx in range(side))
    means[x, y] = hl.u8((window + side * side // 2) / (side * side))
    means.split(y, y, row, 32).parallel(y).vectorize(x, 32)
    columns.compute_at(means, row).vectorize(x, 32)
    compiled = means.compile_to_callable([given])
    inner = (HEIGHT - 2 * radius, 4 * (WIDTH - 2 * radius))
    return lambda source, result: compiled(
        source.reshape(HEIGHT, -1), result.reshape(-1)[: inner[0] * inner[1]].reshape(inner)
    )


def box(radius: int) -> Filter:
    return lambda source, result: cv2.blur(source, (2 * radius + 1,) * 2, result, borderType=EDGE)


def gaussian(sigma: int) -> Filter:
    size = (6 * sigma + 1,) * 2
    return lambda source, result: cv2.GaussianBlur(source, size, sigma, result, borderType=EDGE)


def median(radius: int) -> Filter:
    return lambda source, result: cv2.medianBlur(source, 2 * radius + 1, result)


def matrix(side: int) -> tuple[str, Filter]:
    numbers = np.ones((side, side), np.int32)
    numbers[0, 1] = 2  # So that it is not separable.
    weights = (numbers / numbers.sum()).astype(np.float32)
    text = ";".join(",".join(map(str, row)) for row in numbers)
    return (
        f"--convolve={text}/{numbers.sum()}",
        lambda source, result: cv2.filter2D(source, -1, weights, result, borderType=EDGE),
    )


def grey(source: Picture, result: Picture) -> None:
    cv2.cvtColor(cv2.cvtColor(source, cv2.COLOR_RGBA2GRAY), cv2.COLOR_GRAY2RGBA, result)


def transpose(source: Picture, result: Picture) -> None:
    cv2.transpose(source, result.reshape(WIDTH, HEIGHT, 4))


def grey_blur_transpose(source: Picture, result: Picture) -> None:
    blurred = cv2.blur(cv2.cvtColor(source, cv2.COLOR_RGBA2GRAY), (11, 11), borderType=EDGE)
    cv2.cvtColor(cv2.transpose(blurred), cv2.COLOR_GRAY2RGBA, result.reshape(WIDTH, HEIGHT, 4))


def pool(source: Picture, result: Picture) -> None:
    small = result.reshape(-1)[: WIDTH * HEIGHT].reshape(HEIGHT // 2, WIDTH // 2, 4)
    cv2.resize(source, (WIDTH // 2, HEIGHT // 2), small, interpolation=cv2.INTER_AREA)


def sharpen(source: Picture, result: Picture) -> None:
    gaussian(1)(source, result)
    cv2.addWeighted(source, 2, result, -1, 0, result)


def rows() -> Iterator[tuple[str, dict[str, Filter]]]:
    """The flags of each row, and the peers' fastest ways to the same RGBA result."""
    for radius in (1, 2, 5):
        yield f"--blur {radius}", {"OpenCV": box(radius), "Halide": halide_blur(radius)}
    others: list[tuple[str, Filter]] = [
        *((f"--blur {radius}", box(radius)) for radius in (8, 16, 64, 255)),
        ("--grey bt601", grey),
        ("--transpose", transpose),
        ("--grey bt601 --blur 5 --transpose", grey_blur_transpose),
        ("--pool 2", pool),
        *((f"--median {radius}", median(radius)) for radius in (1, 2)),
        *((f"--gaussian {sigma}", gaussian(sigma)) for sigma in (1, 2, 4, 12)),
        ("--sharpen 1", sharpen),
        *(matrix(side) for side in (3, 7, 15)),
        ("--blur 5 --precision f32", box(5)),
    ]
    for flags, run in others:
        yield flags, {"OpenCV": run}


def bench(gridlens: str, flags: str) -> dict[str, Any]:
    words = [gridlens, "bench", "--backend", "cpu", "--json", *flags.split()]
    report: dict[str, Any] = json.loads(subprocess.check_output(words))
    return report


def main(gridlens: str, wanted: str = "") -> None:
    copy = bench(gridlens, "--grey bt601")
    print(f"{copy['device']}; OpenCV {cv2.__version__}; Halide {version('halide')}")
    print(
        f"Milliseconds, and the peer's over ours in {ROUNDS} rounds. A copy: {copy['copy_ms']:.1f}"
    )
    for flags, peers in rows():
        if wanted not in flags:
            continue
        ours: list[float] = []
        theirs: dict[str, list[float]] = {name: [] for name in peers}
        for _ in range(ROUNDS):
            ours.append(bench(gridlens, flags)["median_ms"])
            for name, run in peers.items():
                theirs[name].append(milliseconds(run, "f32" in flags))
        line = f"{flags[:36]:36} {statistics.median(ours):6.1f}"
        for name, times in theirs.items():
            ratios = sorted(other / own for other, own in zip(times, ours, strict=True))
            line += f"   {name} {statistics.median(times):6.1f} {statistics.median(ratios):.1f}x"
            line += f" ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        print(line, flush=True)
    if "avx512f" in Path("/proc/cpuinfo").read_text() and "GRIDLENS_NO_AVX512" not in os.environ:
        subprocess.run([sys.executable, *sys.argv], env=os.environ | WITHOUT_AVX512, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
