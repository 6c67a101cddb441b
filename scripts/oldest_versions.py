"""Print pip constraints that pin every dependency to the lowest release that is declared."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = [name for names in project["optional-dependencies"].values() for name in names]
for requirement in sorted({*project["dependencies"], *extras}):
    if ">=" in requirement:
        print(requirement.replace(">=", "=="))
