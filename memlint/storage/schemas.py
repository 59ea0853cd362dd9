"""JSON Schema validation of frontmatter and config. Nothing is ever fetched."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from memlint.git.snapshot import Snapshot
from memlint.notes.fields import day_readings, parse_day
from memlint.notes.text import did_you_mean
from memlint.resources import SCHEMAS
from memlint.storage.config_file import ConfigError, own_file, read_text

if TYPE_CHECKING:
    import jsonschema_rs
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

OwnSchemas = tuple[tuple[str, str], ...]  # the path and text of each schema file of the repository
_BUILT_IN = "memlint:"  # `{"$ref": "memlint:note.json"}` builds on a shipped schema
_TYPE_NAMES = {
    "string": "text",
    "array": "a list",
    "object": "a table of keys",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "null": "empty",
}


class Violation(NamedTuple):
    key: str  # the top-level field at fault
    keyword: str
    message: str
    doubtful: bool  # the schema marks it `"x-severity": "warning"`


def own_schemas(snapshot: Snapshot, named: Iterable[tuple[str, str]], given: OwnSchemas = ()) -> OwnSchemas:
    """Return the schemas that the config names, and the files that they refer to. Those `given` are not read."""
    texts = dict(given)
    pending = [file for _, file in named]
    while pending:
        if (file := pending.pop()) not in texts:
            texts[file] = read_text(snapshot, own_file(snapshot, file))
            references = re.findall(r'"\$ref"\s*:\s*"([^"#:]+)[#"]', texts[file])
            pending += [posixpath.normpath(posixpath.join(posixpath.dirname(file), ref)) for ref in references]
    return tuple(sorted(texts.items()))


def violations(schema: str, fields: dict[str, Any], own: OwnSchemas = ()) -> Iterator[Violation]:
    """Validate against a shipped schema, or against the file `schema` among the repository's `own`."""
    if not own and _surely_fits(schema, fields):
        return
    from referencing.exceptions import Unresolvable

    try:
        errors = list((_own_validator(schema, own) if own else _shipped_validator(schema)).iter_errors(fields))
    except Unresolvable as error:
        raise ConfigError(
            f"{schema}: cannot resolve $ref {error.ref!r}. Only files of this repository can be referred to."
        ) from None
    except RecursionError:
        raise ConfigError(f"{schema} refers to itself without end.") from None
    yield from dict.fromkeys(violation for error in errors for violation in _explain(error))


def config_problem(data: dict[str, Any]) -> str | None:
    return " ".join(violation.message for violation in violations("config.json", data)) or None


@cache
def _shipped(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((SCHEMAS / name).read_bytes())
    if base := schema.pop("$ref", None):
        # Merged once here, since resolving a $ref for each note would double the cost of validation.
        inherited = _shipped(posixpath.basename(base))
        schema = inherited | schema | {"properties": inherited["properties"] | schema["properties"]}
    return schema


def _surely_fits(schema: str, fields: dict[str, Any]) -> bool:
    """Return whether fields fit a shipped schema. Nearly all do, and jsonschema takes five times as long to import."""
    try:
        return _quick_validator(schema).is_valid(fields)
    except ValueError:  # such as half of a surrogate pair
        return False


@cache
def _quick_validator(name: str) -> "jsonschema_rs.Draft202012Validator":
    import jsonschema_rs

    formats = {"date": lambda text: (day := parse_day(text)) is not None and day.isoformat() == text}
    return jsonschema_rs.Draft202012Validator(_shipped(name), formats=formats, validate_formats=True)


@cache
def _shipped_validator(name: str) -> "Validator":
    from jsonschema import Draft202012Validator, FormatChecker
    from referencing import Registry

    return Draft202012Validator(_shipped(name), registry=Registry(), format_checker=FormatChecker(["date"]))


@cache
def _own_validator(file: str, own: OwnSchemas) -> "Validator":
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError
    from jsonschema.validators import validator_for
    from referencing import Registry
    from referencing.jsonschema import DRAFT202012

    schemas = {_BUILT_IN + name: _shipped(name) for name in ("note.json", "wiki-page.json")}
    for path, text in own:
        try:
            schemas[f"/{path}"] = schema = json.loads(text)
            validator_for(schema, Draft202012Validator).check_schema(schema)
        except (ValueError, TypeError, RecursionError, SchemaError) as error:
            raise ConfigError(f"{path} is not a valid JSON Schema: {getattr(error, 'message', error)}.") from None
    registry: Registry[Any] = Registry().with_contents(schemas.items(), default_specification=DRAFT202012)
    dialect = validator_for(schemas[f"/{file}"], Draft202012Validator)
    return dialect({"$ref": f"/{file}"}, registry=registry, format_checker=FormatChecker())


def _explain(error: "ValidationError") -> Iterator[Violation]:
    schema: Any = error.schema if isinstance(error.schema, dict) else {}
    path = [str(part) for part in error.absolute_path]
    doubtful = schema.get("x-severity") == "warning"
    instance: Any = error.instance
    keyword = str(error.validator)

    def violation(keys: list[str], predicate: str) -> Violation:
        subject = f"`{'.'.join(keys)}`" if keys else "The frontmatter"
        return Violation(keys[0] if keys else "", keyword, f"{subject} {predicate}", doubtful)

    if keyword == "required":
        yield from (violation([*path, key], "is missing.") for key in schema["required"] if key not in instance)
    elif keyword == "additionalProperties":
        known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
        for key in instance:
            if key not in known and not any(re.search(pattern, key) for pattern in patterns):
                yield violation([*path, key], f"is not a known key.{did_you_mean(key, known)}")
    else:
        yield violation(path, _predicate(error, schema))


def _predicate(error: "ValidationError", schema: dict[str, Any]) -> str:
    value: Any = error.instance
    rule: Any = error.validator_value
    shown = json.dumps(value, ensure_ascii=False, default=str)
    shown = "empty" if value in (None, "") else shown if len(shown) <= 200 else "too long to show"
    if error.validator == "format" and rule == "date":
        readings = day_readings(value)
        doubt = f"could be {readings[0]} or {readings[1]}" if len(readings) == 2 else "is not a full date"
        return f"is {shown}, which {doubt}. Write it as YYYY-MM-DD."
    if expected := schema.get("x-expected"):
        return f"is {shown}, but must be {expected}."
    if error.validator == "enum":
        choices = [str(choice) for choice in rule]
        return f"is {shown}, but must be one of: {', '.join(choices)}.{did_you_mean(str(value), choices)}"
    if error.validator == "type":
        names = [_TYPE_NAMES.get(name, name) for name in ([rule] if isinstance(rule, str) else rule)]
        return f"is {shown}, but must be {' or '.join(names)}."
    return f"fails its schema: {error.message.replace(repr(value), shown)}."
