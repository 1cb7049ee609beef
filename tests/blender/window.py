"""What needs a window: undo, and denoising while Blender goes on. Each yield lets it run."""

import os
import sys
import time
import traceback
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import bpy  # noqa: E402
import installing  # noqa: E402
from case import stand_in  # noqa: E402

HOME = Path.home()
SLOW_COMMAND = f"""
folder = os.path.dirname(sys.argv[sys.argv.index("--output") + 1])
open(f"{{folder}}/.lobecl-{{os.getpid()}}-0.part", "w").close()
os.symlink(str(os.getpid()), "{HOME}/pid")
time.sleep(100)
"""


def press(operator, **options):
    window = bpy.context.window_manager.windows[0]
    with bpy.context.temp_override(window=window, area=window.screen.areas[0]):
        return operator("INVOKE_DEFAULT", True, **options)


def until(is_so):
    deadline = time.monotonic() + 200
    while not is_so():
        assert time.monotonic() < deadline, "it took too long"
        yield


def shown():
    areas = [area for window in bpy.context.window_manager.windows for area in window.screen.areas]
    return [area.spaces.active for area in areas if area.type == "IMAGE_EDITOR"]


def undo_takes_the_passes_back():
    press(bpy.ops.ed.undo_push)
    press(bpy.ops.lobecl.set_up_passes)
    assert len(bpy.data.materials["Material"].node_tree.nodes) == 3
    yield
    press(bpy.ops.ed.undo)
    assert bpy.context.scene.render.engine != "CYCLES"
    assert len(bpy.data.materials["Material"].node_tree.nodes) == 2


def results_are_shown():
    press(bpy.ops.lobecl.set_up_passes)
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y, scene.cycles.samples = 96, 64, 4
    scene.render.filepath, scene.frame_start, scene.frame_end = f"{HOME}/", 4, 5
    bpy.ops.render.render(animation=True)
    for animation, name in (False, "denoised-1.exr"), (True, "0004.exr"):
        assert press(bpy.ops.lobecl.denoise, animation=animation) == {"RUNNING_MODAL"}
        assert not bpy.ops.lobecl.denoise.poll()
        yield from until(bpy.ops.lobecl.denoise.poll)
        (editor,) = shown()
        assert editor.image.name == name
    editor.show_region_ui = True
    scene.frame_set(5)
    yield from until(lambda: editor.image_user.frame_current == 5)


def is_stopped_by(action):
    stand_in(HOME, SLOW_COMMAND)
    press(bpy.ops.lobecl.denoise)
    yield from until((HOME / "pid").is_symlink)
    process = Path("/proc", os.readlink(HOME / "pid"))
    (HOME / "pid").unlink()
    action()
    assert not process.exists()
    assert [path.name for path in (HOME / "lobecl-stills").iterdir()] == ["denoised-1.exr"]
    yield from until(bpy.ops.lobecl.denoise.poll)


def steps():
    installing.install()
    yield from undo_takes_the_passes_back()
    yield from results_are_shown()
    yield from is_stopped_by(lambda: press(bpy.ops.lobecl.cancel))
    yield from is_stopped_by(lambda: bpy.ops.wm.read_homefile(use_factory_startup=True))
    installing.PASSED.touch()


def take_a_step():
    try:
        next(remaining)
        return 0.1
    except StopIteration:
        pass
    except Exception:
        traceback.print_exc()
    os._exit(0)


remaining = steps()
bpy.app.timers.register(take_a_step, first_interval=0.5, persistent=True)
