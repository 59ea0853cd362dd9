"""One module for each rule. Its docstring is its manual, and the examples in it run as tests."""

from memlint.rules import (
    broken_link,
    conflicting_fact,
    context_budget,
    dead_reference,
    duplicate_topic,
    expired,
    hidden_text,
    invalid_frontmatter,
    merge_conflict,
    misplaced_content,
    note_shape,
    orphan,
    private_note,
    relative_date,
    schema,
    secret,
    similar_topic,
    size_cap,
    stale,
    unreadable_file,
    unused_suppression,
    unwritten_link,
)

RULES = {
    rule.name: rule
    for rule in (
        invalid_frontmatter.RULE,
        schema.RULE,
        relative_date.RULE,
        duplicate_topic.RULE,
        similar_topic.RULE,
        conflicting_fact.RULE,
        size_cap.RULE,
        context_budget.RULE,
        stale.RULE,
        expired.RULE,
        broken_link.RULE,
        unwritten_link.RULE,
        dead_reference.RULE,
        orphan.RULE,
        secret.RULE,
        hidden_text.RULE,
        merge_conflict.RULE,
        private_note.RULE,
        unreadable_file.RULE,
        note_shape.RULE,
        misplaced_content.RULE,
        unused_suppression.RULE,
    )
}
