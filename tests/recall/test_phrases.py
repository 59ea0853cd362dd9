import pytest

import memlint
from sessions import Session
from support import note

CORRECTION = "do not deploy on a friday"


def found(repo, query):
    return [hit.snippet for hit in memlint.search(query, project=repo.root)]


@pytest.fixture
def fridays(repo):
    repo.store(
        **{f"friday-{n}": note(f"deploy-friday-{n}", f"Friday deploy number {n} did not fail.") for n in range(12)}
    )
    Session(repo.root).say(f"{'Some other matter comes first. ' * 12}And, {CORRECTION}!")
    repo.memlint("index")
    return repo


def test_what_was_typed_word_for_word_comes_first(fridays):
    first, *others = found(fridays, CORRECTION)
    assert (CORRECTION in first, len(others)) == (True, 9)


@pytest.mark.parametrize("query", ['"deploy on a Friday"', "“deploy on a friday” fail", "«on a friday»"])
def test_quotes_ask_for_a_phrase(fridays, query):
    (only,) = found(fridays, query)
    assert CORRECTION in only


def test_a_quoted_word_in_an_error_is_only_a_word(fridays):
    assert found(fridays, '"friday fail"') == []
    assert found(fridays, 'deploy "orders" did fail')
    assert found(fridays, 'friday "deploy')


def test_one_chance_word_is_nothing_relevant(fridays):
    assert "Nothing relevant" in fridays.memlint("search", "number of kubernetes ingress certificates").stdout
    fridays.write({"memory/ingress.md": note("ingress")})
    assert found(fridays, "number of kubernetes ingress certificates")


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("发布日期是星期五", "五"),
        ("发布日期是星期五", "日"),
        ("締め切りは金曜", "曜"),
        ("Релиз выходит в пятницу.", "пятница"),
        ("Die Rechnungen werden am Freitag verschickt.", "Rechnung"),
        ("Les factures sont envoyées le vendredi.", "envoyer"),
        ("Le fatture vengono inviate il venerdì.", "fattura"),
        ("Laskut lähetetään perjantaina.", "lasku"),
        ("Faturalar cuma günü gönderilir.", "fatura"),
        ("يتم إرسال الفواتير يوم الجمعة", "جمعة"),
    ],
)
def test_other_scripts_and_word_forms_in_notes_and_sessions(repo, text, query):
    repo.store(release=note("release", text), other=note("other"))
    Session(repo.root).say(text)
    repo.memlint("index")
    assert found(repo, query) == [text, text]


def test_one_note_in_another_language_is_found_among_many(fridays):
    fridays.write({"memory/bills.md": note("bills", text := "Die Rechnungen werden am Freitag verschickt.")})
    assert found(fridays, "Rechnung") == [text]
