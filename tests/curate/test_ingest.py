from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.write.captions import transcript_text
from support import days_ago, note

VTT = """WEBVTT

NOTE recorded

intro
00:01.000 --> 00:04.000 align:start
<v Lead>The billing invoices move to Stripe,</v>

00:04.000 --> 00:06.000
<v Lead>with <i>refunds</i> &amp; tax.

01:02:03.000 --> 01:02:04.000
<v Client>If x &lt; 5
then
42
"""
SRT = "1\n00:00:01,000 --> 00:00:04,000\nLead: <b>Hello</b>\n2\n00:00:05,000 --> 00:00:06,000\nClient: 2026\n"
TOKEN = "ghp_" + "R7c2Lq9Zx4Tb8Nw1Kd5Vh3Jm6Fs0Yp2Ga4Ue"
SOURCE = "sources/2026-03-09-call.md"


@pytest.fixture
def store(tmp_path, repo):
    (tmp_path / "Call 2026-03-09.vtt").write_bytes(b"\xef\xbb\xbf" + VTT.replace("\n", "\r\n").encode())
    billing = note("billing", "Invoices and refunds go through Stripe.", verified=date.today())
    return repo.store(days_ago(3), billing=billing, ports=note("ports", "Staging listens on 9090."))


def test_cues_become_turns():
    assert transcript_text(VTT) == (
        "[00:00:01] Lead: The billing invoices move to Stripe, with refunds & tax.\n\n"
        "[01:02:03] Client: If x < 5 then 42"
    )
    assert transcript_text(SRT) == "[00:00:01] Lead: Hello\n\n[00:00:05] Client: 2026"


@given(
    st.lists(st.lists(st.sampled_from(["yes", "7", "a < b", "Ann: no", "好"]), min_size=1), min_size=1), st.booleans()
)
def test_no_spoken_word_is_lost(cues, numbered):
    blocks = [f"{n if numbered else ''}\n00:00:01,000 --> 00:00:02,000\n" + "\n".join(c) for n, c in enumerate(cues)]
    text = transcript_text("\n\n".join(blocks))
    assert all(text.count(word) == sum(cue.count(word) for cue in cues) for word in ("yes", "7", "a < b", "好"))


def test_a_source_holds_its_pages_back_until_they_are_checked(store):
    printed = store.memlint("ingest", "../Call 2026-03-09.vtt").stdout
    assert "memory/billing.md" in printed
    assert "all who can read it" in printed
    fields = store.memory().notes[SOURCE].fields
    assert (fields["origin"], fields["date"]) == ("Call 2026-03-09.vtt", "2026-03-09")
    assert [(finding.rule, finding.path) for finding in store.findings()] == [("stale", "memory/billing.md")]
    assert [item["kind"] for item in store.json("curate")["items"]] == ["behind-sources", "inbox"]
    assert "already" in store.memlint("ingest", "../Call 2026-03-09.vtt").stdout

    store.memlint("verify", "billing")
    assert not store.findings()
    store.memlint("curate", "--apply")
    assert "call" not in store.read("wiki/inbox.md")

    store.commit()
    store.write({SOURCE: store.read(SOURCE).replace("Stripe", "Adyen")})
    assert store.found("edited-source") == [SOURCE]


def test_a_secret_is_refused_or_redacted(tmp_path, store):
    (tmp_path / "notes.md").write_text(f"---\ndate: 2026-03-01\n---\nThe key is {TOKEN}\n")
    assert "notes.md:4" in store.memlint("ingest", "../Call 2026-03-09.vtt", "../notes.md", ok=1).stderr
    assert not (store.root / "sources").exists()
    store.memlint("ingest", "../notes.md", "--redact", "--page", "ports")
    assert "date: 2026-03-01\n````\nThe key is ****" in store.read("sources/2026-03-01-notes.md")
    assert store.found("stale") == ["memory/ports.md"]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [("a.jsonl", b"{}", "kind of file"), ("a.txt", "x".encode("utf-16"), "UTF-16"), ("a.srt", b"\n", "no text")],
)
def test_what_cannot_be_filed_is_refused(tmp_path, store, name, data, reason):
    (tmp_path / name).write_bytes(data)
    assert reason in store.memlint("ingest", f"../{name}", ok=1).stderr


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["<v Ann>By March.</v>\n\nNOTE Confidence: 0.9", "<v Ann>Or April.</v>"], ["Ann: By March. Or April."]),
        (
            ["Doe, Jane (she/her): Hello.", "Doe, Jane (she/her): All well?", "Bo | Acme: Yes."],
            ["Doe, Jane (she/her): Hello. All well?", "Bo | Acme: Yes."],
        ),
        (["Ann: It is dear.\nThe reason: tax."], ["Ann: It is dear. The reason: tax."]),
        (["we<00:00:00.500><c> ship</c>", "we ship", "we ship\nand<00:00:02.500><c> test</c>"], ["we ship and test"]),
        (["No.", "No."], ["No. No."]),
    ],
)
def test_captions_as_meeting_tools_export_them(cues, expected):
    captions = "WEBVTT\n\n" + "\n\n".join(f"00:01.000 --> 00:02.000\n{cue}" for cue in cues)
    assert transcript_text(captions) == "\n\n".join(f"[00:00:01] {turn}" for turn in expected)


@pytest.mark.parametrize("name", ["Call Mar 9, 2026.txt", "9 March 2026 call.txt", "call_mar_09_2026.txt"])
def test_a_date_that_is_spelt_out_in_the_name(tmp_path, store, name):
    (tmp_path / name).write_text("Hello.\n")
    assert SOURCE in store.json("ingest", tmp_path / name)["files"]
