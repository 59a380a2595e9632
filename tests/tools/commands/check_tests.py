import json

import files
from harness import CommandTest

TALL = "--shape 3d --size 1x200x1 --format r32f"


class Rules(CommandTest):
    def test_a_rule_is_explained_as_check_explains_it(self):
        (broken,) = self.objects("check --cpu --shape cube --size 4x5 --format r8", status=1)
        (rule,) = self.objects("rules cube-square")
        for key in ("rule", "reason", "remedy"):
            self.assertEqual(rule[key], broken[key])
        self.assertEqual((rule["number"], rule["source"]), (107, "driver"))

    def test_the_text_has_every_rule(self):
        rules = self.objects("rules")
        self.assertEqual({rule["source"] for rule in rules}, {"library", "driver", "stricter"})
        text = " ".join(self.text("rules").split())
        for rule in rules:
            self.assertIn(f"reason {rule['reason']} remedy {rule['remedy']}", text)

    def test_a_mistyped_rule(self):
        self.misused("rules cube-sqare", "did you mean cube-square")
        self.misused("rules zzz", "lists them")


class Check(CommandTest):
    def broken(self, options, *rules):
        """Exactly these rules must be broken. Returns the messages."""
        rows = self.objects(f"check --cpu {options}", status=1 if rules else 0)
        self.assertEqual({row["ok"] for row in rows}, {not rules})
        self.assertEqual({row["rule"] for row in rows if not row["ok"]}, set(rules))
        return " ".join(row.get("message", "") for row in rows)

    def test_each_side_of_a_limit(self):
        self.broken("--shape 3d --size 1x16384x1 --format r32f")
        message = self.broken("--shape 3d --size 1x16385x1 --format r32f", "size-limit")
        self.assertRegex(message, "height.*16385.*16384")

    def test_a_sampler_makes_it_a_texture(self):
        chain = "--shape 2d --size 16384x16384 --format rgba32f --levels all"
        self.broken(chain)
        self.broken(f"{chain} --filter linear")
        self.broken(f"{chain} --mip-filter linear --normalized")
        self.broken(f"{chain} --mip-filter linear", "mip-normalized")

    def test_a_backing_adds_its_rules(self):
        chain = "--shape 2d --size 16384x16384 --format rgba32f"
        self.broken(f"{chain} --sparse")
        self.broken(f"{chain} --sparse --levels 2", "backing-layout")
        self.broken(f"{chain} --deferred --levels 2", "backing-layout")
        self.broken("--shape cube --size 64 --format r8 --deferred")
        self.broken("--shape 2d --size 300x256 --format r8 --sparse --surface", "sparse-surface")
        rules = "sparse-shape", "size-limit", "address-normalized"
        said = self.broken("--shape 1d --size 999999 --format r8 --sparse --address wrap", *rules)
        self.assertEqual(said.count("[size-limit]"), 1)
        self.misused("check --memory pitched --size 8x8 --format r8 --sparse", "--sparse")

    def test_a_refused_format_is_one_rule_among_others(self):
        self.broken("--shape 2d --size 4x4 --format rgb8", "channel-count")
        self.broken("--shape cube --size 4x5 --format r32", "normalized-32", "cube-square")
        self.broken(
            "--shape 2d --size 4x4 --format rgb8-uint --seamless", "channel-count", "seamless-shape"
        )

    def test_frames_of_video(self):
        self.broken("--format nv12 --size 1920x1080 --filter linear --surface")
        self.broken("--format P010 --shape 2d-layered --size 64x48 --layers 3")
        self.broken("--format nv12 --size 64x48 --address wrap", "address-normalized")
        self.broken("--format yuy2 --size 63x48", "video-packed", "video-format")
        for options in ("64x47", "64x48 --levels 2", "64x48x2", "64x48x2 --shape 3d"):
            self.broken(f"--format nv12 --size {options}", "video-format")
        self.misused("check --memory pitched --format nv12 --size 64x48", "one plane")

    def test_an_unknown_format_is_named_before_the_shape_is_missed(self):
        for command in ("check", "dump", "check --shape 2d"):
            self.misused(f"{command} --format yuv420p --size 512x512", '"yuv420p"', "nv12")

    def test_the_remedies_for_a_shared_chain_past_4_gib_work(self):
        huge = "--vulkan --format rgba32f --size 16384x16384"
        message = self.broken(f"{huge} --shape 2d-layered --layers 2 --levels 2", "chain-offset")
        self.assertIn("use 1 level, or an image for each layer", message)
        self.broken(f"{huge} --shape 2d-layered --layers 2 --levels 1")
        self.broken(f"{huge} --shape 2d --levels 2")

    def test_an_array_for_vulkan_is_a_chain(self):
        wide = "--shape 2d --size 40000x2 --format r8"
        self.broken(wide)
        message = self.broken(f"{wide} --vulkan", "size-limit")
        self.assertRegex(message, "32768.*always a mip chain: split it")
        self.broken("--shape cube --size 512 --format bc7 --levels all --vulkan")

    def test_pitched_memory(self):
        rows = "--memory pitched --size 30x4 --format r32f"
        self.assertRegex(self.broken(f"{rows} --pitch 120", "pitch-alignment"), "120.*32.*128")
        self.broken(f"{rows} --pitch 128 --base 0x7f0000000200 --shape 2d --filter linear")
        self.broken(f"{rows} --pitch 96 --base 256", "pitch-row", "base-alignment")
        self.broken(f"{rows} --pitch 128 --levels 2", "conflicting-fields")

    def test_a_file_gives_the_descriptor(self):
        self.write("tall.npy", files.npy("u1", (1, 16385, 5), bytes(16385 * 5)))
        self.broken("tall.npy --shape 2d-layered")
        self.broken("tall.npy --format r8-uint --filter linear", "size-limit")
        self.refused("check none.npy", "none.npy")

    def test_linear_memory(self):
        run = "--memory linear --format r32f --size"
        self.broken(f"{run} 1073741824")
        self.broken(f"{run} 1073741825 --base 32", "size-limit", "base-alignment")
        self.broken(f"{run} 64 --filter linear", "conflicting-fields")
        self.broken(f"{run} 64x2", "conflicting-fields")

    def test_every_broken_rule_is_listed(self):
        options = "--shape 3d --size 20000x4x4 --format r8-uint --gather --filter linear"
        options += " --address clamp,wrap,clamp --seamless"
        rules = "size-limit gather-shape address-normalized seamless-shape".split()
        self.broken(options, *rules)
        lines = self.text(f"check {options}", status=1).splitlines()
        self.assertEqual({line.rsplit("[")[-1].rstrip("]") for line in lines}, set(rules))

    def test_options_that_do_not_apply(self):
        self.misused(f"check {TALL} --pitch 128", "--memory pitched")
        self.misused(f"check {TALL} --base 512", "--memory")
        self.misused(f"check {TALL} --border 1,0,0,1", "--border")
        self.misused(f"check {TALL} --address wrap,clamp", "--address", "3")
        self.misused("check --memory linear --size 4 --format r8 --pitch 32", "--pitch")


class Profiles(CommandTest):
    def profile(self, height, **fields):
        (profile,) = self.objects("devices --builtin")
        profile["limits"].update(texture_3d_height=height, texture_3d_alternate_height=height)
        return {**profile, **fields}

    def test_the_limits_come_from_the_profile(self):
        self.write("small.json", json.dumps(self.profile(199, name="Tiny"), indent=2).encode())
        (row,) = self.objects(f"check {TALL} --profile small.json", status=1)
        self.assertEqual(row["profile"], "Tiny")
        self.assertRegex(row["message"], "200.*199")

        enough = "\ufeff" + json.dumps(self.profile(200.0)) + "\r\n"
        self.assertEqual(self.notes(f"check {TALL} --profile -", stdin=enough.encode()), "")

    def test_device_picks_among_several(self):
        profiles = [self.profile(100, device=2), self.profile(300, device=5)]
        for text in (json.dumps(profiles), "\n".join(map(json.dumps, profiles))):
            self.write("all.json", text.encode())
            self.texsurf(f"check {TALL} --profile all.json --device 2", status=1)
            self.texsurf(f"check {TALL} --profile all.json --device 5")
            self.refused(f"check {TALL} --profile all.json --device 0", "device 0")
            self.refused(f"check {TALL} --profile all.json", "2 profiles", "--device")

    def test_missing_and_unknown_limits_are_noted(self):
        profile = b'{"version": 1, "limits": {"pitch_alignment": 8, "warp_drive": 9}}'
        line = "check --memory pitched --size 30x4 --format r32f --pitch 120 --profile -"
        self.assertRegex(self.notes(line, stdin=profile), "(?s)missing.*warp_drive")

    def test_bad_profiles(self):
        for text, words in (
            ("", "no profile"),
            ('{"limits": {}}\n\n{"limits": ', "line 3"),
            ('{"shape": "2d"}', '"limits"'),
            ("[7]", '"limits"'),
            ('{"version": 2, "limits": {}}', "version"),
            ('{"limits": {"pitch_alignment": 48}}', "power of two"),
            ('{"limits": {"texture_1d_width": -1}}', "texture_1d_width"),
            ('{"limits": {"texture_1d_width": 1.5}}', "texture_1d_width"),
            ('{"limits": {"texture_1d_width": "8"}}', "texture_1d_width"),
        ):
            self.refused(f"check {TALL} --profile -", words, stdin=text.encode())
        self.refused(f"check {TALL} --profile absent.json", "absent.json")
