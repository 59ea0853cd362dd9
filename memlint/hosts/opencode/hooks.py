"""The events that memlint's plugin sends from inside opencode."""

import json

from memlint.hosts.events import Hooks, HostEvent, Json, Reply
from memlint.hosts.opencode import Opencode
from memlint.hosts.payloads import USUAL_MOMENTS, usual_event


class OpencodeHooks(Hooks):
    def parse_event(self, payload: Json, name: str) -> HostEvent | None:
        host = Opencode()
        event = usual_event(host, payload, USUAL_MOMENTS[payload["hook_event_name"]], payload.get("error"))
        return event._replace(transcript=host.database / event.session, may_go_on=False)

    def format_reply(self, event: HostEvent, reply: Reply) -> str:
        return json.dumps(reply._asdict())


HOOKS = OpencodeHooks()
