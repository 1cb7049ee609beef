"""The help, and the manual against it."""

import re

from command import ROOT, USAGE, CommandCase, listed_in_help
from harness import main

MANUAL = (ROOT / "docs/command.md").read_text(encoding="utf-8")


def flags_in_help(text):
    return set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)", text, re.MULTILINE))


def option_rows():
    """The cells of the manual's table of filter options, by flag."""
    section = MANUAL.split("## Filter options")[1].split("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line[:5] == "| `--"]
    return {row[0].strip("`"): [cell.replace("`", "") for cell in row[1:]] for row in rows}


class Help(CommandCase):
    def test_ways_to_ask(self):
        overview = self.succeeds("--help").stdout
        self.assertEqual([self.succeeds(word).stdout for word in ("-h", "help")], [overview] * 2)
        bare = self.lobecl()
        self.assertEqual((bare.returncode, bare.stdout, bare.stderr), (USAGE, "", overview))
        for command in listed_in_help("Commands"):
            text = self.succeeds(command, "--help").stdout
            self.assertIn(f"Usage: lobecl {command}", text)
            self.assertEqual(self.succeeds("help", command).stdout, text)
        self.fails(["help", "me"], "unknown command 'me'", status=USAGE)

    def test_version(self):
        header = (ROOT / "include/lobecl/lobecl.h").read_text()
        version = ".".join(re.findall(r"#define LOBECL_VERSION_\w+ (\d+)", header))
        self.assertEqual(self.succeeds("--version").stdout, f"lobecl {version}\n")

    def test_devices(self):
        self.assertRegex(self.succeeds("devices").stdout, r"\A0  (gpu|cpu) .*\(default\)\n.* GiB")

    def test_the_manual_has_every_command_and_flag_and_no_other(self):
        flags = {"--version"}
        for command in listed_in_help("Commands"):
            self.assertIn(f"`lobecl {command}", MANUAL)
            flags |= flags_in_help(self.succeeds(command, "--help").stdout)
        self.assertEqual(set(re.findall(r"--\w[\w-]*", MANUAL)), flags)

    def test_the_manual_lists_the_librarys_options_and_defaults(self):
        text = self.succeeds("denoise", "--help").stdout
        text = text.split("Filter options:")[1].split("Messages:")[0]
        defaults = dict(re.findall(r"(--[\w-]+)=.*?\(default:\s+(\S+)\)", text, re.DOTALL))
        self.assertEqual(set(defaults), flags_in_help(text))
        self.assertEqual({flag: row[2] for flag, row in option_rows().items()}, defaults)

    def test_the_manual_has_each_options_filters_and_values(self):
        for name in listed_in_help("Filters"):
            for flag, (filters, values, *_) in option_rows().items():
                with self.subTest(f"{name} {flag}"):
                    error = self.lobecl("bench", "--size=1x1", "-f", name, f"{flag}=").stderr
                    applies = filters in ("all", name != "auto" and "all but auto")
                    applies |= name in filters.split(", ")
                    self.assertIn(values.replace(", ", "|") if applies else "no option", error)


if __name__ == "__main__":
    main()
