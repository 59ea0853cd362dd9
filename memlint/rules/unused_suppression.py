"""A `<!-- memlint: ignore RULE -->` comment silences nothing.

It would silence the next real finding there. A comment covers its own line or, standing alone, the next line or code
block. A finding about the frontmatter or the whole note is silenced by a comment anywhere in the file.

Bad, `memory/motto.md`:

    Our motto is to ship small. <!-- memlint: ignore relative-date -->

Good, `memory/motto.md`:

    Our motto is to ship yesterday. <!-- memlint: ignore relative-date -->

Fix: remove the comment.
"""

from memlint.rules.base import Rule, Severity

# The engine reports it, since it alone knows what was silenced.
RULE = Rule("unused-suppression", Severity.WARNING, __doc__)
