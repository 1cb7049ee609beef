"""The buttons."""

import bpy
from bpy.props import BoolProperty

from . import command, passes, roughness, viewing
from .denoising import Denoising, stop_running

SECONDS_BETWEEN_LOOKS = 0.2


def _redraw(context: bpy.types.Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if (area.type, region.type) in (("PROPERTIES", "WINDOW"), ("IMAGE_EDITOR", "UI")):
                    region.tag_redraw()


def _is_idle(operator: type[bpy.types.Operator]) -> bool:
    operator.poll_message_set("A render or a denoising is under way")
    return not Denoising.current and not bpy.app.is_job_running("RENDER")


class LOBECL_OT_set_up_passes(bpy.types.Operator):  # type: ignore[misc]
    """Turn on the passes that guide lobecl, with a roughness AOV, and have Cycles render them"""

    bl_idname = "lobecl.set_up_passes"
    bl_label = "Set Up Passes"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _is_idle(cls)

    def execute(self, context: bpy.types.Context) -> set[str]:
        if context.scene.library or not hasattr(context.scene, "cycles"):
            self.report({"ERROR"}, "This needs the Cycles add-on, and a scene that is not linked")
            return {"CANCELLED"}
        self.report({"INFO"}, "; ".join(["The passes are on", *passes.set_up(context.scene)]))
        if left_out := roughness.add_to_materials():
            names = ", ".join(left_out[:5]) + (", ..." if left_out[5:] else "")
            self.report({"WARNING"}, f"No roughness from linked or nodeless materials: {names}")
        return {"FINISHED"}


class LOBECL_OT_denoise(bpy.types.Operator):  # type: ignore[misc]
    bl_idname = "lobecl.denoise"
    bl_label = "Denoise"
    # Without a step of its own, the loaded image would go with the undo of something else.
    bl_options = {"UNDO"}

    animation: BoolProperty(name="Frame Range", options={"SKIP_SAVE"})  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.Operator) -> str:
        what = "the range's rendered frames" if properties.animation else "the last render"
        return f"Denoise {what} into a folder beside the output, and load the result"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _is_idle(cls)

    def _start(self, context: bpy.types.Context) -> bool:
        try:
            self._denoising = Denoising(context, self.animation)
        except (command.Failure, OSError) as failure:
            self.report({"ERROR"}, str(failure))
            return False
        return True

    def _finish(self) -> set[str]:
        job = self._denoising.job
        try:
            warnings = self._denoising.finish()
        except command.Failure as failure:
            self.report({"ERROR"}, str(failure))
            return {"CANCELLED"}
        viewing.show(viewing.load(job), job)
        self.report({"INFO"}, f"Denoised to {job.result.parent if job.frames else job.result}")
        for warning in warnings:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self._finish() if self._start(context) else {"CANCELLED"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        if not self._start(context):
            return {"CANCELLED"}
        manager = context.window_manager
        self._timer = manager.event_timer_add(SECONDS_BETWEEN_LOOKS, window=context.window)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if Denoising.current is not self._denoising:
            self.cancel(context)
            self.report({"WARNING"}, "Denoising is cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        _redraw(context)
        if not self._denoising.run.is_over():
            return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self._timer)
        return self._finish()

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender calls this too, when the window closes or another file is opened."""
        context.window_manager.event_timer_remove(self._timer)
        self._denoising.end()
        _redraw(context)


class LOBECL_OT_cancel(bpy.types.Operator):  # type: ignore[misc]
    """Stop denoising. Finished frames are kept"""

    bl_idname = "lobecl.cancel"
    bl_label = "Cancel Denoising"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return Denoising.current is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        stop_running()
        return {"FINISHED"}
