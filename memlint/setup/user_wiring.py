"""Giving each agent's own settings what all of the user's projects need. The last project to leave takes it out."""

from collections.abc import Mapping
from pathlib import Path

from memlint.hosts import HOSTS
from memlint.hosts.base import Host
from memlint.hosts.settings import Additions
from memlint.setup.wiring_record import (
    EVERY_PROJECT,
    NO_WIRING,
    Needs,
    UserWiring,
    load_user_wiring,
    save_user_wiring,
    this_program,
)
from memlint.setup.wiring_writes import carry_out, plan_writes, shipped_skills
from memlint.storage.transaction import locked

_SKILLS = "skills"  # stands for a home in the record: several agents read one folder of them


def wire_user(data_folder: Path, changes: Mapping[str, tuple[list[Host], list[Path]] | None]) -> UserWiring:
    """Note each project's agents and the repositories outside it that they write to, or with None drop the project."""
    with locked(data_folder):
        record = load_user_wiring(data_folder)
        for folder, change in changes.items():
            earlier = record.projects.pop(folder, Needs({}, []))
            if change and (change[0] or folder != EVERY_PROJECT):
                homes = {home: key for host in change[0] for home, key in _homes(host, earlier).items()}
                record.projects[folder] = Needs(homes, list(map(str, change[1])))
        needed = {home: HOSTS[key] for needs in record.projects.values() for home, key in needs.homes.items()}
        # A home that a variable named is left as it is, in a process that doesn't have that variable.
        wanted = {home: user_additions(host, record) for home, host in needed.items() if home == str(host.home)}
        wanted |= {home: {} for home in record.wirings.keys() - needed.keys()} | {_SKILLS: {}}
        skills = shipped_skills(HOSTS[key].user_skills for key in _everywhere(record).homes.values())
        for home, additions in wanted.items():
            before = record.wirings.get(home, NO_WIRING)
            wiring, writes = plan_writes(None, before, additions, skills if home == _SKILLS else {})
            # Whichever has more is on record while the files change, so that a failure leaves nothing unknown.
            record.wirings[home] = wiring if wiring.paths else before
            save_user_wiring(data_folder, record)
            carry_out(writes)
            record.wirings[home] = wiring
        save_user_wiring(data_folder, record)
    return record


def user_additions(host: Host, record: UserWiring, program: list[str] | None = None) -> Additions:
    home, projects = str(host.home), record.projects.values()
    everywhere = home in _everywhere(record).homes
    stores = {Path(store) for needs in projects if everywhere or home in needs.homes for store in needs.stores}
    return host.settings.for_user(program or this_program(), sorted(filter(Path.is_dir, stores)), everywhere)


def _everywhere(record: UserWiring) -> Needs:
    return record.projects.get(EVERY_PROJECT, Needs({}, []))


def _homes(host: Host, earlier: Needs) -> dict[str, str]:
    """Return the homes of an agent that a project was wired in, with the present one if the agent is there."""
    known = {home: key for home, key in earlier.homes.items() if key == host.key}
    return known if known and not host.home.is_dir() else known | {str(host.home): host.key}
