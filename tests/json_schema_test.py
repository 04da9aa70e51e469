"""Keeps docs/script.schema.json true to the parser. The argument is the stillclick program."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jsonschema  # type: ignore[import]
import yaml  # type: ignore[import]

ROOT = Path(__file__).resolve().parent.parent
SCHEMA = json.loads((ROOT / "docs/script.schema.json").read_text(encoding="utf-8"))
PROGRAM = sys.argv.pop(1)

# For each map that the schema defines: the least script that holds one. KEY stands for a further key in it.
PLACES = {
    "": "steps: {click: a}\nKEY",
    "screen": "screen: {size: 800x600, KEY}\nsteps: {click: a}",
    "hook": "setup: {command: a, KEY}\nsteps: {click: a}",
    "interruption": "interruptions: {when: a, dismiss: {click: a}, KEY}\nsteps: {click: a}",
    "step": "steps: {click: a, KEY}",
    "label": "steps: {click: {text: a, near: {text: b, KEY}}}",
    "target_keys": "steps: {click: {text: a, KEY}}",
    "absent": "steps: {expect: {absent: a, KEY}}",
    "window": "steps: {expect: {window: a, KEY}}",
    "closed": "steps: {expect: {closed: a, KEY}}",
    "screenshot": "steps: {expect: {screenshot: a.png, KEY}}",
    "file": "steps: {expect: {file: a, KEY}}",
    "command": "steps: {expect: {command: a, KEY}}",
    "variable": "steps: {expect: {variable: A, is: a, KEY}}",
    "drag": "steps: {drag: {from: a, to: b, KEY}}",
    "scroll": "steps: {scroll: {down: 1, KEY}}",
    "type": "steps: {type: {text: a, KEY}}",
    "paste": "steps: {paste: {text: a, KEY}}",
    "fill": "steps: {fill: {with: a, KEY}}",
    "read": "steps: {read: {text: a, into: A, KEY}}",
    "hand_over": "steps: {hand_over: {message: a, until: a, KEY}}",
    "run_flow": "steps: {run_flow: {steps: {click: a}, KEY}}",
    "repeat": "steps: {repeat: {times: 2, steps: {click: a}, KEY}}",
}
MAPS = {"": SCHEMA} | {name: shape for name, shape in SCHEMA["definitions"].items() if "properties" in shape}

# One of each shape that a key may take.
VALUES = ["a", "2", "true", "2s", "[a, b]", "[1, 2]", "[1, 2, 3, 4]", "{text: a}", "{file: a}", "{click: a}", "{A: a}",
          "none", "popup", "left", "button"]


def complaints(scripts: list[str]) -> list[str]:
    """What the parser says against each script, or nothing."""
    with tempfile.TemporaryDirectory() as folder:
        for number, script in enumerate(scripts):
            Path(folder, f"{number}.yaml").write_text(script, encoding="utf-8")
        said = subprocess.run([PROGRAM, "check", "."], cwd=folder, capture_output=True, text=True).stderr
    found = dict(re.findall(r"^(\d+)\.yaml:\d+:\d+: (.*)", said, re.MULTILINE))
    return [found.get(str(number), "") for number in range(len(scripts))]


def script_with(place: str, entry: str) -> str:
    return "format: 1\n" + PLACES[place].replace("KEY", entry)


def is_valid(script: str) -> Any:
    return jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.safe_load(script))


class JsonSchema(unittest.TestCase):
    def test_each_map_has_the_keys_that_the_parser_lists(self) -> None:
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        scripts = [script_with(place, "zzzzzzzzzzzz: a") for place in MAPS]
        for place, script, complaint in zip(MAPS, scripts, complaints(scripts)):
            with self.subTest(script):
                taken_first = {"fill": {"with"}, "read": {"into"}}.get(place, set())
                listed = set(complaint.partition("its keys are ")[2].split(", "))
                self.assertEqual(set(MAPS[place]["properties"]), listed | taken_first)
                self.assertFalse(is_valid(script))

    def test_no_value_that_the_parser_takes_is_marked_as_wrong(self) -> None:
        scripts = [script_with(place, f"{key}: {value}")
                   for place, shape in MAPS.items() for key in shape["properties"] for value in VALUES]
        scripts += [f"format: 1\nsteps: {{{action['required'][0]}: {value}}}"
                    for action in MAPS["step"]["oneOf"] for value in VALUES]
        taken = [script for script, complaint in zip(scripts, complaints(scripts)) if not complaint]
        self.assertGreater(len(taken), 200)
        self.assertEqual([script for script in taken if not is_valid(script)], [])

    def test_the_examples_are_valid(self) -> None:
        scripts = [file.read_text(encoding="utf-8") for file in ROOT.glob("examples/*.yaml")]
        scripts = [script for script in scripts if re.search("^format:", script, re.MULTILINE)]
        self.assertTrue(scripts)
        self.assertEqual([script for script in scripts if not is_valid(script)], [])


if __name__ == "__main__":
    unittest.main()
