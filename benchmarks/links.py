#!/usr/bin/env python3
"""Compare the links that memlint reads with the CommonMark examples: links.py EXAMPLES.jsonl

Each row has an example's `markdown`, and the `destinations` of the links and images in its HTML.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from urllib.parse import unquote

from memlint.notes.document import Document


def score(rows: list[dict]) -> bool:
    agreed = 0
    for row in rows:
        found = [link.text for link in Document("a.md", row["markdown"].encode()).markdown.find("link", "url")]
        if sorted(map(unquote, found)) == sorted(map(unquote, row["destinations"])):
            agreed += 1
        else:
            print(f"example {row['example']}: {row['markdown']!r} gave {found}, not {row['destinations']}")
    print(f"{agreed} of {len(rows)} examples agree")
    return agreed == len(rows)


if __name__ == "__main__":
    sys.exit(not score([json.loads(line) for line in Path(sys.argv[1]).read_text().split("\n") if line]))
