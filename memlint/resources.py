"""Where the shipped schemas, template and plugin are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; in a checkout they are beside it.
_DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent
SCHEMAS = _DATA / "schemas"
TEMPLATE = _DATA / "template-repo"
PLUGIN = _DATA / "plugin"
