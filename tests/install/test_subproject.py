"""lobecl inside another project, fetched from a git URL."""

import os

from harness import main
from outside import CMAKE, COMMANDS_NEEDS, OutsideCase, build, files_in, run


class Subproject(OutsideCase):
    def test_fetch_content_gives_the_library_and_nothing_else(self):
        # The checkout may have no history, and the user no identity. A git hook that runs the
        # tests has variables that would point these commands at the real repository.
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            del os.environ[name]
        os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
        git = ["git", "-C", self.source, "-c", "user.name=test", "-c", "user.email="]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--message=Copy the source")

        folder = build(
            self.consumer, self.scratch / "build", f"-DREPOSITORY={self.source.as_uri()}"
        )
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
