import os
import re
import subprocess

from harness import CommandTest

ARRAY = "--shape 2d --size 8x8 --format r8"


class Usage(CommandTest):
    def commands(self):
        listing = self.text("--help").split("Commands:")[1].split("\n\n")[0]
        return re.findall(r"^  (\w+) ", listing, re.MULTILINE)

    def test_every_command_has_help_with_an_example(self):
        commands = self.commands()
        self.assertLessEqual({"devices", "dump", "check", "mips", "sample", "convert"}, {*commands})
        for command in commands:
            text = self.text(f"{command} --help")
            self.assertRegex(text, rf"^Usage: texsurf {command}")
            self.assertRegex(text, rf"Examples?:\n  texsurf {command}")

    def test_examples_use_only_options_that_the_help_lists(self):
        for command in self.commands():
            options, examples = re.split(r"\nExamples?:\n", self.text(f"help {command}"))
            for option in re.findall(r" (--?[a-z][\w-]*)", examples):
                self.assertRegex(options, rf"\n  (-\w, )?{option}\b", command)

    def test_the_man_page_has_all_that_the_help_has(self):
        page = re.sub(r"\\f[BIR]", "", self.text("--man-page")).replace("\\-", "-")
        for command in self.commands():
            self.assertIn(f".SS {command}\n", page)
            text = self.text(f"{command} --help")
            for option in re.findall(r"^  ((?:-\w, )?--[\w-]+)", text, re.MULTILINE):
                self.assertIn(f".TP\n{option}", page)
            for example in re.findall(r"^  (texsurf .*)", text, re.MULTILINE):
                self.assertIn(example.replace("\\", "\\e"), page)
        self.assertEqual(page.count(".TP\n--max-bytes"), 1)

    def test_a_short_option_may_touch_its_value(self):
        self.write_photo()
        self.texsurf("convert photo.png -oout.npy")
        self.assertEqual(self.read_npy("out.npy").shape, (6, 13, 4))
        self.misused("convert photo.png -output x.npy", "did you mean --output?")

    def test_bash_completes_commands_options_and_choices(self):
        script = self.text("--bash-completion")
        for words, offers in (
            ("res", "resample"),
            ("resample a.png --rot", "--rotate"),
            ("sample a.png --filter cu", "cubic"),
            ("sample a.png --address = c", "clamp"),
            ("convert a.png --to-format rgb1", "rgb10a2"),
            ("convert a.", ""),
        ):
            ask = f"COMP_WORDS=(texsurf {words}); COMP_CWORD={len(words.split())}; _texsurf"
            line = ["bash", "-c", f"{script}\n{ask}; echo ${{COMPREPLY[@]}}"]
            self.assertEqual(subprocess.check_output(line, text=True).strip(), offers, words)

    def test_quiet_keeps_notes_for_a_failure(self):
        self.write_photo()
        for command in self.commands():
            self.assertIn("-q, --quiet", self.text(f"{command} --help"))
        self.assertEqual(self.notes("mips photo.png -o out.png --quiet"), "")
        self.refused("convert photo.png -o out.png -q --level 1", "is widened", "only level 0")

    def test_version(self):
        self.assertRegex(self.text("--version"), r"^texsurf \d+\.\d+\.\d+\n$")

    def test_no_command(self):
        self.misused("", "Usage:")
        self.misused("--cpu mips", "name the command first")

    def test_near_misses_are_suggested(self):
        self.misused("smaple", "did you mean sample?")
        self.misused("sample --normalised", "did you mean --normalized?")
        self.misused("dump -json", "did you mean --json?")
        self.misused("convert --range 0,1", "did you mean --to-range?")
        self.assertNotIn("did you mean", self.notes("dump --banana", status=2))

    def test_both_spellings_of_a_value(self):
        joined = "dump --shape=2d --size=8X8 --format=R8"
        self.assertEqual(self.text(joined), self.text(f"dump {ARRAY}"))

    def test_two_dashes_end_the_options(self):
        self.write_photo("--help")
        self.assertIn("13x6", self.text("dump -- --help"))

    def test_wrong_options(self):
        self.misused(f"dump {ARRAY} --levels", "--levels needs a value")
        self.misused(f"dump {ARRAY} --levels --json", "--levels needs a value")
        self.misused(f"dump {ARRAY} --json=yes", "takes no value")
        self.misused(f"dump {ARRAY} --format r16", "twice", "r8", "r16")
        self.misused(f"dump {ARRAY} --cpu --device 0", "--device", "--cpu")
        self.misused("devices extra", '"extra"')
        self.misused("mips -o out.png", "missing")

    def test_wrong_values(self):
        for size in ("8x", "x8", "8x8x8x8", "-8x8", "8,8", "8.5x8", "99999999999", "9" * 30):
            self.misused(f"dump --shape 2d --format r8 --size {size}", "--size", size)
        for levels in ("0", "-1", "two", "4294967295", "3x"):
            self.misused(f"dump {ARRAY} --levels {levels}", "--levels", levels)
        self.misused("dump --shape 4d --size 8 --format r8", "4d", "cube-layered")
        self.misused("dump --shape 1d --size 8 --format float", "float", "32f")

    def test_a_leading_zero_is_not_octal(self):
        (array,) = self.objects("dump --shape 1d-layered --size 010 --layers 010 --format r8")
        self.assertEqual((array["width"], array["layers"]), (10, 10))

    def test_a_failed_write_of_results_is_noticed(self):
        with open("/dev/full", "wb") as full:
            self.refused(f"dump {ARRAY}", "standard output", stdout=full)

    def test_names_cannot_steer_a_terminal(self):
        name = os.fsdecode(b"a\x1b[2J\xc2\x9b\n\xff.png")
        notes = self.notes(f"dump '{name}'", status=1)
        self.assertIn(r"a\x1b[2J\xc2\x9b\x0a\xff.png", notes)

        self.write_photo(name)
        self.assertIn(r"a\x1b[2J\xc2\x9b\x0a\xff.png: 2d", self.text(f"dump '{name}'"))
        self.assertTrue(self.objects(f"dump '{name}'")[0]["file"].endswith(r"\xff.png"))


class WithoutGpu(CommandTest):
    def test_devices_says_why(self):
        self.refused("devices", "no GPU")
        self.refused("devices --json", "no GPU")

    def test_the_cpu_steps_in_and_says_so(self):
        self.write_photo()
        for line in ("mips photo.png -o out.ktx2", "sample photo.png --at 1,1"):
            self.assertIn("using the CPU: it ends this job before", self.notes(line))
        notes = self.notes("sample photo.png --at 1,1 --filter cubic")
        self.assertRegex(notes, "using the CPU: (?!it ends)")
        self.assertIn("using the built-in profile", self.notes(f"check {ARRAY}"))

    def test_a_forced_gpu_never_falls_back(self):
        self.write_photo()
        for line in (
            "mips photo.png -o out.png",
            "convert photo.png -o out.npy",
            "sample photo.png --at 1,1",
            "dump photo.png",
            f"check {ARRAY}",
        ):
            self.refused(f"{line} --device 0")
