"""Times the command from files to files, on 1920x1080 frames that it makes from a small render.

files.py frame COMMAND...      one frame of 52 channels, against `oiiotool IN -o OUT`
files.py sequence COMMAND...   many frames of 16 half channels, in frames a second

Each COMMAND is a path of `lobecl`, with any flags of `denoise` in the same word. The commands take
turns, so their figures can be compared on a busy machine. Only NumPy is needed, and for `frame`,
oiiotool.
"""

import argparse
import os
import shlex
import statistics
import struct
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np

SAMPLE = Path(__file__).resolve().parents[2] / "data/samples/studio.exr"
WIDTH, HEIGHT, BLOCK_ROWS = 1920, 1080, 16
TYPES = {1: np.dtype("<f2"), 2: np.dtype("<f4")}
DISTINCT_FRAMES = 3
# Sixteen channels, all of which the command reads.
SEQUENCE_LAYERS = "Combined", "Denoising Albedo", "Normal", "Depth", "Roughness", "Position"


def read_exr(path):
    """The channels of a ZIP file of one part, by name."""
    data, at, header = path.read_bytes(), 8, {}
    while data[at]:
        name, kind, _ = data[at : at + 512].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        (size,) = struct.unpack_from("<i", data, at - 4)
        header[name], at = data[at : at + size], at + size
    left, top, right, bottom = struct.unpack("<4i", header[b"dataWindow"])
    fields, rest = [], header[b"channels"]
    while rest[0]:
        name, rest = rest.split(b"\0", 1)
        fields.append((name.decode(), TYPES[rest[0]], right - left + 1))
        rest = rest[16:]
    row, height, blocks = np.dtype(fields), bottom - top + 1, []
    for index, y in enumerate(range(0, height, BLOCK_ROWS)):
        (offset,) = struct.unpack_from("<Q", data, at + 1 + 8 * index)
        (size,) = struct.unpack_from("<i", data, offset + 4)
        block = data[offset + 8 : offset + 8 + size]
        if size < row.itemsize * min(BLOCK_ROWS, height - y):
            steps = np.frombuffer(zlib.decompress(block), np.uint8) ^ 128
            block = (np.cumsum(steps, dtype=np.uint8) ^ 128).reshape(2, -1).T.tobytes()
        blocks.append(block)
    rows = np.frombuffer(b"".join(blocks), row)
    return {name: rows[name] for name in row.names}


def write_exr(path, channels):
    """With ZIP at level 4, as OpenEXR writes it."""
    names, blocks = sorted(channels), []
    for y in range(0, HEIGHT, BLOCK_ROWS):
        raw = np.hstack([channels[name][y : y + BLOCK_ROWS].view(np.uint8) for name in names])
        steps = np.diff(raw.reshape(-1, 2).T.ravel(), prepend=np.uint8(128)) ^ 128
        packed = min(raw.tobytes(), zlib.compress(steps, 4), key=len)
        blocks.append(struct.pack("<2i", y, len(packed)) + packed)
    listed = b"".join(
        name.encode() + struct.pack("<x4i", channels[name].itemsize // 2, 0, 1, 1) for name in names
    )
    window = struct.pack("<4i", 0, 0, WIDTH - 1, HEIGHT - 1)
    header = b"\x76\x2f\x31\x01\x02\0\0\0"
    for name, kind, value in (
        (b"channels", b"chlist", listed + b"\0"),
        (b"compression", b"compression", b"\3"),
        (b"dataWindow", b"box2i", window),
        (b"displayWindow", b"box2i", window),
        (b"lineOrder", b"lineOrder", b"\0"),
        (b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
        (b"screenWindowCenter", b"v2f", bytes(8)),
        (b"screenWindowWidth", b"float", struct.pack("<f", 1)),
    ):
        header += b"%s\0%s\0%s%s" % (name, kind, struct.pack("<i", len(value)), value)
    starts = np.cumsum([len(header) + 1 + 8 * len(blocks), *map(len, blocks[:-1])])
    path.write_bytes(header + b"\0" + starts.astype("<u8").tobytes() + b"".join(blocks))


def enlarged(small, shift=0):
    """Copies side by side. Each starts at another row, or ZIP would find the repeats."""
    height, width = next(iter(small.values())).shape
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    rows, columns = (y + shift + 37 * (x // width)) % height, x % width
    return {name: plane[rows, columns] for name, plane in small.items()}


def timed(words):
    """Seconds on the clock and of the processors, and the messages."""
    before, start = os.times(), time.perf_counter()
    done = subprocess.run(words, capture_output=True, text=True)
    wall, after = time.perf_counter() - start, os.times()
    assert done.returncode == 0, done.stderr
    return wall, sum(after[2:4]) - sum(before[2:4]), done.stderr


def medians(commands, runs):
    """For each command, the medians of both times, and its last messages."""
    rounds = [[timed(words) for words in commands] for _ in range(runs)]
    return [
        (*(statistics.median(run[i] for run in own) for i in (0, 1)), own[-1][2])
        for own in zip(*rounds)
    ]


def time_frame(options, folder, small):
    spare = list(small.values())[: max(52 - len(small), 0)]
    small |= {f"ViewLayer.Spare{i}.X": plane for i, plane in enumerate(spare)}
    source, output = folder / "in.exr", folder / "out.exr"
    write_exr(source, enlarged(small))
    print(f"{len(small)} channels, {source.stat().st_size / 1e6:.0f} MB")
    labels, commands = ["oiiotool"], [["oiiotool", source, "-o", output]]
    for program, *flags in map(shlex.split, options.commands):
        for more in [], ["--keep-passes"]:
            labels.append(" ".join([program, *flags, *more]))
            commands.append([program, "denoise", source, "-o", output, "-v", *flags, *more])
        timed(commands[-2])  # compiles the kernels
    results = medians(commands, options.runs)
    for label, (wall, cpu, messages) in zip(labels, results):
        print(f"{label}: {wall:.2f} s, {cpu:.2f} s of CPU")
        print(
            f"    of oiiotool's: {wall / results[0][0]:.2f}, and {cpu / results[0][1]:.2f} of CPU"
        )
        print(*(f"    {line}\n" for line in messages.splitlines() if "reading" in line), end="")


def time_sequence(options, folder, small):
    kept = {name: plane for name, plane in small.items() if name.split(".")[1] in SEQUENCE_LAYERS}
    kept["ViewLayer.Emit.R"] = small["ViewLayer.Emit.R"]
    kept = {name: plane.astype("<f2") for name, plane in kept.items()}
    for number in range(options.frames):
        path = folder / f"in.{number:04}.exr"
        if number < DISTINCT_FRAMES:
            write_exr(path, enlarged(kept, 11 * number))
        else:
            path.symlink_to(f"in.{number % DISTINCT_FRAMES:04}.exr")
    print(f"{options.frames} frames of {len(kept)} channels, {path.stat().st_size / 1e6:.0f} MB")
    files = [folder / "in.####.exr", "-o", folder / "out.####.exr"]
    commands = [[own[0], "denoise", *files, *own[1:]] for own in map(shlex.split, options.commands)]
    for words in commands:
        timed([*words, "--frames=0"])  # compiles the kernels
    for label, (wall, cpu, messages) in zip(options.commands, medians(commands, options.runs)):
        rate, each = options.frames / wall, 1e3 * cpu / options.frames
        print(f"{label}: {rate:.1f} frames a second, start included; {each:.0f} ms of CPU a frame")
        print(f"    {messages.splitlines()[-1]}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("subject", choices=["frame", "sequence"])
    parser.add_argument("commands", nargs="+", metavar="COMMAND")
    parser.add_argument("--render", type=Path, default=SAMPLE, help="Blender's passes, in ZIP")
    parser.add_argument("--folder", help="where the files go; each frame's output takes 20 MB")
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        measure = time_frame if options.subject == "frame" else time_sequence
        measure(options, Path(folder), read_exr(options.render))


if __name__ == "__main__":
    main()
