"""What needs a window: F12, and saving and cancelling meanwhile. Each yield lets it run."""

import os
import subprocess
import sys
import time
import traceback
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import bpy  # noqa: E402
import installing  # noqa: E402
import scenes  # noqa: E402
from case import leftovers, picture, psnr, settings_of, stand_in  # noqa: E402

HOME = Path.home()
# The first frame is denoised, and the second takes long enough to be cancelled.
SLOW_COMMAND = f"""
if "--frames=1" in sys.argv:
    os.execv(os.environ["LOBECL_COMMAND"], sys.argv)
os.symlink(str(os.getpid()), "{HOME}/pid")
time.sleep(100)
"""


def in_window(operator, **options):
    window = bpy.context.window_manager.windows[0]
    with bpy.context.temp_override(window=window, area=window.screen.areas[0]):
        return operator(**options)


def until(is_so):
    deadline = time.monotonic() + 200
    while not is_so():
        assert time.monotonic() < deadline, "it took too long"
        yield


def strike(keys):
    """Through the X server: Blender's simulated Esc does not stop a render."""
    for place in "300", "320":
        subprocess.run(["xdotool", "mousemove", place, place], check=True)
        yield
    subprocess.run(["xdotool", "key", keys], check=True)


def is_idle():
    return not bpy.app.is_job_running("RENDER")


def f12(name):
    ended = []
    bpy.app.handlers.render_complete.append(lambda *_: ended.append(True))
    yield from strike("F12")
    yield from until(lambda: ended and is_idle())
    bpy.data.images["Render Result"].save_render(str(HOME / name))
    return picture(HOME / name)


def f12_gives_what_a_script_gets(scene):
    scene.lobecl.enabled = scene.cycles.use_denoising = False
    noisy = yield from f12("noisy.png")
    scene.lobecl.enabled = scene.cycles.use_denoising = True
    clean = yield from f12("clean.png")
    scene.render.filepath = str(HOME / "script.png")
    bpy.ops.render.render(write_still=True)
    assert (clean == picture(HOME / "script.png")).all()
    assert 20 < psnr(clean, noisy) < 40


def saving_and_cancelling_keep_the_settings(scene):
    stand_in(HOME, SLOW_COMMAND)
    scene.render.filepath, scene.frame_end = f"{HOME}/frames/", 3
    before = settings_of(scene)
    yield from strike("ctrl+F12")
    yield from until((HOME / "pid").is_symlink)
    in_window(bpy.ops.wm.save_as_mainfile, filepath=str(HOME / "saved.blend"), copy=True)
    yield from strike("Escape")
    yield from until(is_idle)
    assert not Path("/proc", os.readlink(HOME / "pid")).exists()
    assert os.listdir(HOME / "frames") == ["0001.png"]
    assert settings_of(scene) == before and not leftovers()
    bpy.ops.wm.open_mainfile(filepath=str(HOME / "saved.blend"))
    assert settings_of(bpy.context.scene) == before


def steps():
    installing.install()
    bpy.context.preferences.view.render_display_type = "AREA"
    scene = scenes.factory_scene()
    yield
    in_window(scenes.furnish, scene=scene)
    yield from f12_gives_what_a_script_gets(scene)
    yield from saving_and_cancelling_keep_the_settings(scene)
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


bpy.context.preferences.view.show_splash = False
remaining = steps()
bpy.app.timers.register(take_a_step, first_interval=0.5, persistent=True)
