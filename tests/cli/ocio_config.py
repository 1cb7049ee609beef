"""A small OpenColorIO config, whose views are easily computed. It renders in ACES2065-1."""

import numpy as np

CROSSTALK = np.array([[0.4, 0.1, 0], [0.05, 0.3, 0.15], [0, 0.1, 0.4]])
# From linear Rec.709, by Bradford's adaptation.
TO_ACES = np.array(
    [[0.439633, 0.382989, 0.177378], [0.089776, 0.813439, 0.096784], [0.017541, 0.111547, 0.870912]]
)
MATRIX = np.pad(CROSSTALK, (0, 1)) + np.diag([0, 0, 0, 1])
TABLE = "Version 1\nFrom 0 1\nLength 2\nComponents 1\n{\n0.1\n0.9\n}\n"
CONFIG = f"""ocio_profile_version: 2
search_path: tables
roles: {{default: data, scene_linear: working, aces_interchange: working}}
displays:
  sRGB:
    - !<View> {{name: Root, colorspace: root}}
    - !<View> {{name: Film, colorspace: film}}
    - !<View> {{name: Raw, colorspace: data}}
  Display P3: [!<View> {{name: Root, colorspace: root}}]
  Rec.2100-PQ - Display: [!<View> {{name: Root, colorspace: root}}]
  Projector: [!<View> {{name: Root, colorspace: root}}]
looks:
  - !<Look>
    name: Dim
    process_space: working
    transform: !<CDLTransform> {{slope: [0.25, 0.25, 0.25]}}
  - !<Look>
    name: Root - Dim
    process_space: working
    transform: !<CDLTransform> {{slope: [0.5, 0.5, 0.5]}}
colorspaces:
  - !<ColorSpace> {{name: working}}
  - !<ColorSpace> {{name: data, isdata: true}}
  - !<ColorSpace>
    name: root
    aliases: [studio_root]
    from_scene_reference: !<ExponentTransform> {{value: 2, direction: inverse}}
  - !<ColorSpace>
    name: film
    from_scene_reference: !<GroupTransform>
      children:
        - !<MatrixTransform> {{matrix: {MATRIX.ravel().tolist()}}}
        - !<ExponentTransform> {{value: 2, direction: inverse}}
        - !<FileTransform> {{src: flare.spi1d}}
"""


def root(light):
    return np.sqrt(np.clip(light, 0, 1))


def film(light):
    return 0.1 + 0.8 * root(light @ CROSSTALK.T)


def save_config(folder, text=CONFIG):
    """Gives the flags for the view Film."""
    (folder / "studio/tables").mkdir(parents=True, exist_ok=True)
    (folder / "studio/tables/flare.spi1d").write_text(TABLE)
    (folder / "studio/config.ocio").write_text(text)
    return ["--ocio", "studio/config.ocio", "--view-transform", "Film"]
