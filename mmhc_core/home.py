"""Where app.py and datasets/ are: in the checkout if there is one, or else inside the wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
APP_HOME = PACKAGE.parent if (PACKAGE.parent / "datasets" / "asia.bif").is_file() else PACKAGE / "_app"
