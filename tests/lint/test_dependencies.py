"""The direction of dependencies between the folders of host/, as docs/architecture.md draws it."""

import posixpath
import re
import unittest
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The other folders whose headers each may include. All may include the public headers.
CLIENT = {"base"}
ALLOWED = {
    "base": set(),
    "spec": {"base"},
    "cl": {"base"},
    "graph": {"base"},
    "measure": {"base"},
    "analysis": {"base", "spec"},
    "net": {"base", "graph"},
    "exec": {"base", "graph", "cl"},
    "methods": {"base", "spec", "graph", "analysis", "net"},
    "pipelines": {"base", "spec", "graph", "analysis", "net", "methods", "exec", "cl"},
    "api": {"base", "spec", "methods", "pipelines", "exec", "cl", "measure"},
    "io": {"base", "spec"},
    "job": {"base", "io"},
    "cli": CLIENT,
    "python": CLIENT,
    "blender": CLIENT,
    "oidn": CLIENT,
}
# Folders that are divided, and the parts that each part may include.
PARTS = {
    "methods": lambda part: {"common"},
    "io": lambda part: {"codecs"} if part != "codecs" else set(),
}
OPENCL_CALL = re.compile(r"\bcl(->|\.)[A-Z]\w+\(|\bcl[A-Z]\w+\(")


def sources():
    """The text of each C or C++ file, by its path under host/."""
    paths = (path for path in (ROOT / "host").rglob("*") if path.suffix in (".c", ".cpp", ".h"))
    return {path.relative_to(ROOT / "host").as_posix(): path.read_text() for path in paths}


def included(name, text, files):
    """The files of host/ that it includes: beside it, in its top folder, or from host/ itself."""
    for header in re.findall(r'(?m)^#\s*include\s*["<](.+?)[">]', text):
        starts = posixpath.dirname(name), name.split("/")[0], ""
        paths = (posixpath.normpath(posixpath.join(start, header)) for start in starts)
        yield from [path for path in paths if path in files][:1]


def may_include(name, header):
    (folder, *own), (other, *theirs) = name.split("/"), header.split("/")
    if folder != other:
        return other in ALLOWED[folder]
    if folder not in PARTS or len(own) < 2 or len(theirs) < 2 or own[0] == theirs[0]:
        return True
    return theirs[0] in PARTS[folder](own[0])


def faults(files):
    for name, text in files.items():
        folder = name.split("/")[0]
        if folder not in ALLOWED:
            yield f"{name}: its folder has no row in ALLOWED"
            continue
        for header in included(name, text, files):
            if not may_include(name, header):
                yield f"{name} includes {header}"
        if folder != "cl" and OPENCL_CALL.search(text):
            yield f"{name} calls OpenCL"


class Dependencies(unittest.TestCase):
    def test_the_source_keeps_to_them(self):
        files = sources()
        self.assertIn("exec/executor.c", files)
        self.assertEqual(list(faults(files)), [])

    def test_they_have_no_cycle(self):
        self.assertEqual(set(TopologicalSorter(ALLOWED).static_order()), set(ALLOWED))

    def test_each_kind_of_fault_is_seen(self):
        headers = "cl/runtime.h", "io/passes/roles.h", "methods/neural/planner.h"
        for name, text in (
            ("spec/a.c", '#include "cl/runtime.h"'),
            ("cli/a.c", '#include "../cl/runtime.h"'),
            ("job/a.c", "#include <cl/runtime.h>"),
            ("io/codecs/a.c", '#include "io/passes/roles.h"'),
            ("methods/classic/a.c", '#include "methods/neural/planner.h"'),
            ("exec/a.c", "runtime->cl->Flush(queue);"),
            ("attic/a.c", ""),
        ):
            with self.subTest(name):
                self.assertEqual(len(list(faults(dict.fromkeys(headers, "") | {name: text}))), 1)


if __name__ == "__main__":
    unittest.main()
