"""The man page against the help, and completion in real shells."""

import os
import pty
import re
import subprocess
import threading

from command import USAGE, CommandCase, listed_in_help
from harness import main
from test_help import flags_in_help

# What is typed, and the words that the command then gets.
COMPLETIONS = {
    "deno\t": "denoise",
    "--vers\t": "--version",
    "help ups\t": "help upsample",
    "denoise in\t": "denoise in.exr",
    "denoise in.exr --qual\t": "denoise in.exr --quality",
    "denoise --quality ba\t": "denoise --quality balanced",
    "denoise --quality=ba\t": "denoise --quality=balanced",
    "denoise --quiet in\t": "denoise --quiet in.exr",
    "denoise -f geo\t": "denoise -f geometry",
    "denoise -d c\t": "denoise -d cpu",
    "denoise --albedo in\t": "denoise --albedo in.exr",
    "denoise --output=in\t": "denoise --output=in.exr",
    "denoise --radius in\t": "denoise --radius in",
    "jitter --qual\t": "jitter --qual",
    "as-\t": "as-oidn",
    "as-oidn viewer in\t": "as-oidn viewer in.exr",
    "bench acc\t": "bench accumulate",
    "filters sv\t": "filters svgf",
}
SHELLS = {
    "bash": (["--norc", "--noprofile"], "source ./_lobecl"),
    "zsh": (["-f"], "fpath+=$PWD; autoload compinit; compinit -u -D"),
}


def drain(terminal):
    try:
        while os.read(terminal, 4096):
            pass
    except OSError:  # Linux's sign that the other end has closed
        pass


class Generate(CommandCase):
    def flags(self, command):
        return flags_in_help(self.succeeds(command, "--help").stdout)

    def test_the_man_page_gives_each_commands_flags_or_says_where_they_are(self):
        page = self.succeeds("generate", "man").stdout
        groff = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n"]
        done = subprocess.run(groff, input=page, capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        commands, filters = done.stdout.split("\nFILTERS\n")
        common, *parts = re.split(r"(?m)^   lobecl ([\w-]+).*", commands)
        sections = dict(zip(parts[::2], parts[1::2]))
        self.assertEqual(list(sections), listed_in_help("Commands"))
        for command, text in sections.items():
            own = flags_in_help(common + text)
            others = "".join(sections[name] for name in re.findall(r"See lobecl (\w+)", text))
            self.assertLessEqual(own, self.flags(command))
            self.assertLessEqual(self.flags(command), own | flags_in_help(others))
        for name in listed_in_help("Filters"):
            self.assertRegex(filters, rf"(?m)^ +{name}\b")

    def completed(self, shell, lines):
        """The words that lobecl gets when each line is typed after its name."""
        options, setup = SHELLS[shell]
        (self.folder / "_lobecl").write_text(self.succeeds("generate", shell).stdout)
        keys = [setup, 'lobecl() { echo "$*" >>words; }', *(f"lobecl {line}" for line in lines)]
        terminal, shells_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        with subprocess.Popen(
            ["setsid", "--ctty", "--wait", shell, *options, "-i"],
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder), "TERM": "xterm"},
            **dict.fromkeys(("stdin", "stdout", "stderr"), shells_end),
        ) as process:
            os.close(shells_end)
            threading.Thread(target=drain, args=[terminal], daemon=True).start()
            os.write(terminal, "\n".join([*keys, "exit\n"]).encode())
            try:
                process.wait(60)
            finally:
                process.kill()
        # zsh leaves = after a flag that takes a value.
        return [line.rstrip("=") for line in (self.folder / "words").read_text().splitlines()]

    def test_bash(self):
        self.assertEqual(self.completed("bash", COMPLETIONS), list(COMPLETIONS.values()))

    def test_zsh(self):
        self.assertEqual(self.completed("zsh", COMPLETIONS), list(COMPLETIONS.values()))

    def test_bash_offers_every_flag_of_each_command(self):
        commands = listed_in_help("Commands")
        # Alt-* inserts all that is offered.
        lines = self.completed("bash", [f"{command} --\x1b*" for command in commands])
        self.assertEqual(
            [set(line.split()) for line in lines], [self.flags(name) | {name} for name in commands]
        )

    def test_zsh_understands_each_commands_flags(self):
        commands = listed_in_help("Commands")
        lines = self.completed("zsh", [f"{command} --verb\t" for command in commands])
        self.assertEqual(lines, [f"{command} --verbose" for command in commands])

    def test_refusals(self):
        self.fails(["generate"], "a word is missing", "man|bash|zsh", status=USAGE)
        self.fails(["generate", "fish"], "expected man, bash or zsh, not 'fish'")


if __name__ == "__main__":
    main()
