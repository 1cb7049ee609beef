#!/usr/bin/env python3
"""Rewrites models with their coarse levels' weights in bytes. See docs/model-format.md."""

import argparse
from pathlib import Path

from model_file import read_model, write_model

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    for path in parser.parse_args().models:
        write_model(path, read_model(path), is_compact=True)
