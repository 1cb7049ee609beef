"""lobecl inside another project, fetched from a git URL."""

from harness import main
from outside import CMAKE, COMMANDS_NEEDS, OutsideCase, build, files_in, make_repository, run


class Subproject(OutsideCase):
    def test_fetch_content_gives_the_library_and_nothing_else(self):
        url = make_repository(self.source)
        # The flags of a release, without its build type, which lobecl must leave alone.
        flags = [f"-DCMAKE_{name}_FLAGS=-Werror -O3 -DNDEBUG" for name in ("C", "CXX")]
        folder = build(self.consumer, self.scratch / "build", f"-DREPOSITORY={url}", *flags)
        self.consumer_denoises(folder / "consumer")

        cache = (folder / "CMakeCache.txt").read_text()
        self.assertNotRegex(cache, COMMANDS_NEEDS)
        self.assertNotRegex(cache, r"(?m)^(CPACK_|CMAKE_BUILD_TYPE:STRING=Release)")
        names = {name.split("/")[-1] for name in files_in(folder)}
        self.assertEqual(names & {"lobecl", "side-by-side", "compile_commands.json"}, set())
        run(CMAKE, "--install", folder, "--prefix", self.scratch / "prefix")
        self.assertEqual(files_in(self.scratch / "prefix"), {"bin/consumer"})


if __name__ == "__main__":
    main()
