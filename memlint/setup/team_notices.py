"""What a team's config counts on, and a teammate's clone has yet to set up. None of it is done unasked."""

import shlex
from collections.abc import Iterator

from memlint.files import read_json, write_json
from memlint.memory.view import View
from memlint.setup.gate_gaps import missing_gate
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.personal_scope import address_of
from memlint.storage.project import Project


def what_a_teammate_lacks(view: View) -> list[str]:
    """Return a sentence or two for each thing, with its command. A CI job is no teammate."""
    return [] if view.is_public or view.layer.stores else [*missing_gate(view), *shared_layer_notices(view)]


def named_layers(view: View) -> list[str]:
    """Return the URLs that the config names under `shared`."""
    return list(dict.fromkeys(url for memory in view.checked for url in memory.config.shared))


def shared_layer_notices(view: View) -> Iterator[str]:
    linked = [address_of(link.url) for link in view.project.settings.shared if link.url]
    for url in (url for url in named_layers(view) if address_of(url) not in linked):
        command = f"memlint link {shlex.quote(url)} --shared"
        yield f"{CONFIG_FILE} names shared memory that you don't have. `{command}` fetches and adds it."
    present = {str(layer.root) for layer in view.project.checkout.shared_layers}
    for gone in (link for link in view.project.settings.shared if link.root not in present):
        command = f"memlint link {shlex.quote(gone.url or 'REPO')} --shared"
        yield f"The shared memory in {gone.root} is gone. Run `{command}`."


def new_notices(project: Project, notices: list[str]) -> list[str]:
    """Return those of the notices that this clone was never given, and note that it has been now."""
    file = project.checkout.state_folder / "told.json"
    told = read_json(file) if notices else {}
    if new := [notice for notice in notices if notice not in told]:
        write_json(file, told | dict.fromkeys(new, True))
    return new
