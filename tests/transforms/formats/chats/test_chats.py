import json
from collections import Counter
from pathlib import Path

import pytest
from notations import through, written

import prodrop
from schemas.document import Document
from transforms.formats.registry import detect_format
from transforms.formats.tables.parquet import documents_of, documents_table
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load

CASES = Path(__file__).parents[3] / "cases" / "chats"
TRIP = [
    ("Pelin", "Biletleri aldım."),
    ("Ufuk", "Ben de oteli ayarladım."),
    ("Pelin", "Seni garda beklerim."),
]
PARCEL = [("user", "Kargom gelmedi."), ("assistant", "Siparişinizi hemen inceliyorum.")]
MESSAGES = [{"role": role, "content": content} for role, content in PARCEL]


def said(document):
    return [(turn.speaker, document.text[turn.start : turn.end]) for turn in document.turns]


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.txt", format=None):
        path = tmp_path / name
        path.write_bytes(content.encode())
        read.counts = Counter()
        items = list(load([str(path)], ReadOptions(format), read.counts))
        return items[0] if len(items) == 1 else items

    return read


@pytest.mark.parametrize(
    ("name", "turns"),
    [
        ("transcript.txt", TRIP),
        ("whatsapp-ios.txt", TRIP),
        ("whatsapp-android.txt", [("Pelin", "Biletleri aldım.\nYarın yola çıkıyoruz."), *TRIP[1:]]),
        ("message-list.json", PARCEL),
        ("messages.jsonl", PARCEL),
    ],
)
def test_only_what_is_said_becomes_words(name, turns, read):
    text = (CASES / name).read_text(encoding="utf-8")
    document = read(text, name)
    assert said(document) == turns and not read.counts
    words = [(s.speaker, document.text[a:b]) for s in document.sentences for a, b in s.offsets]
    assert words == [(who, word) for who, text in turns for word in text.replace(".", " .").split()]
    assert read("\ufeff" + text.replace("\n", "\r\n"), name) == document
    assert name.endswith(("json", "jsonl")) or document.text == text


def test_times_are_kept_by_dialog_and_parquet_and_counted_elsewhere(read):
    document = read((CASES / "whatsapp-android.txt").read_text(encoding="utf-8"))
    times = ["2024-05-03T18:04", "2024-05-03T18:09", "2024-05-03T18:10"]
    for each in (*through("dialog", document), *documents_of(documents_table([document]))):
        assert ([turn.time for turn in each.turns], said(each)) == (times, said(document))
    assert written("corefud", document)[1]["times of turns"] == 3
    assert written("dialog", document)[1] == {
        "lines outside the turns, such as a chat's system lines": 1
    }


@pytest.mark.parametrize(
    "text",
    [
        (CASES / "prose.txt").read_text(encoding="utf-8"),
        "Elma: Kırmızı bir meyve.\nArmut: Sarı bir meyve.\nAyva: Sert bir meyve.\n",
        "Ürün: Kalem\nRenk: Mavi\nÜrün: Silgi\nRenk: Beyaz\n",
        "Tarih: 3 Mayıs\nKonu: İzin\n\nİzin istiyorum.\n",
        "Annem şöyle dedi: Geldim.\nBabam şöyle dedi: Gittim.\nAnnem şöyle dedi: Peki.\n",
    ],
)
def test_prose_with_colons_stays_prose(text, read):
    assert (read(text).format, read(text).turns) == ("text", [])


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("ali: selam\nayse abla: naber\nali: iyiyim\n", ["ali", "ayse abla", "ali"]),
        ("A: Geldin mi?\nB: Geldim.\nNot: Geç geldi.\n", ["A", "B"]),
        (
            "Söyleşi\n\nDr. Ak: Nasılsınız?\nHASTA: İyiyim.\nDr. Ak:Peki.",
            ["", "Dr. Ak", "HASTA", "Dr. Ak"],
        ),
        ("Ece:\nGeldin mi?\n\nCan:\nGeldim.\n\nEce:\nPeki.\n", ["Ece", "Can", "Ece"]),
        ("**Konuşmacı 1:** Geldin mi?\n**Konuşmacı 2:** Evet.\n", ["Konuşmacı 1", "Konuşmacı 2"]),
        ("Ece:\xa0Geldin mi?\nCan\xa0Ak:\xa0Geldim.\n", ["Ece", "Can Ak"]),
        ("Ece: Saat kaç?\nCan: 18:30\nEce: Bak\nhttps://example.org\n", ["Ece", "Can", "Ece"]),
    ],
)
def test_transcripts_as_people_type_them(text, speakers, read):
    assert [turn.speaker for turn in read(text).turns] == speakers


def test_a_transcript_keeps_its_times(read):
    document = read("[00:00:05] Ece: Geldin mi?\nCan (00:09): Geldim.\n")
    assert [turn.time for turn in document.turns] == ["00:00:05", "00:09"]
    assert said(document) == [("Ece", "Geldin mi?"), ("Can", "Geldim.")]


@pytest.mark.parametrize(
    ("text", "found", "other"),
    [
        ("Ece: Geldin mi?\nCan: Geldim.\n", "transcript", "text"),
        ("Ece: Hava soğuk.\nCan: Kar var.\nSonra sustular.\n", "text", "transcript"),
    ],
)
def test_a_doubt_is_told_and_from_settles_it(text, found, other, read):
    assert read(text).format == found
    [note] = read.counts
    assert note.startswith("guessed/") and f"--from {other}" in note
    assert (read(text, format=other).format, read.counts) == (other, {})
    assert read(text, format="inline").format == "inline"


def test_the_sittings_are_transcripts_and_all_other_texts_prose(corpora):
    for path in (corpora / "turkish-text").glob("*/*.txt"):
        wanted = "transcript" if path.parent.name == "parliament" else "text"
        assert detect_format(".txt", path.read_bytes()[: 1 << 16]).name == wanted, path
    [sitting] = prodrop.read(corpora / "turkish-text/parliament/tbmm-2017-01-14-7.txt")
    assert all(" " in turn.speaker or turn.speaker == "Unknown" for turn in sitting.turns)


@pytest.mark.parametrize(
    ("stamp", "time"),
    [
        ("13.05.24 18:04 - ", "2024-05-13T18:04"),
        ("13/05/2024, 18:04 - ", "2024-05-13T18:04"),
        ("5/13/24, 6:04\u202fPM - ", "2024-05-13T18:04"),
        ("13/05/2024, 12:04 a.m. - ", "2024-05-13T00:04"),
        ("2024-05-13, 18:04 - ", "2024-05-13T18:04"),
        ("13.05.2024 ÖS 6:04 - ", "2024-05-13T18:04"),
        ("[13.05.2024 ÖÖ 6:04:10] ", "2024-05-13T06:04:10"),
        ("[5/13/24, 12:04:10 PM] ", "2024-05-13T12:04:10"),
        ("[18:04, 13.05.2024] ", "2024-05-13T18:04"),
    ],
)
def test_whatsapp_in_each_locale(stamp, time, read):
    document = read("".join(f"{stamp}{who}: {text}\n" for who, text in TRIP))
    assert (said(document), document.turns[0].time, read.counts) == (TRIP, time, {})


def test_the_order_of_day_and_month_follows_the_chat_or_is_told(read):
    document = read("1/5/24, 18:04 - Ece: a\n12/5/24, 18:04 - Can: b\n2/6/24, 18:04 - Ece: c\n")
    assert (document.turns[0].time, read.counts) == ("2024-05-01T18:04", {})
    assert read("5/3/24, 6:04 PM - Ece: a\n").turns[0].time == "2024-05-03T18:04"
    assert "month first" in next(iter(read.counts))


def test_system_lines_are_no_turns_and_placeholders_keep_their_place(read):
    android = (
        "3.05.2024 18:00 - Mesajlar ve aramalar uçtan uca şifrelidir.\n"
        '3.05.2024 18:01 - Ece "Tatil: Ege" grubunu oluşturdu\n'
        "3.05.2024 18:02 - \u202a+90 555 000 00 00\u202c: <Medya dahil edilmedi>\n"
        "3.05.2024 18:03 - Ece 🌸: Plan:\n\nNot: erken gel <Bu mesaj düzenlendi>\n"
    )
    assert said(read(android)) == [
        ("+90 555 000 00 00", "<Medya dahil edilmedi>"),
        ("Ece 🌸", "Plan:\n\nNot: erken gel"),
    ]
    ios = (
        "[3.05.2024 18:00:00] Tatil: \u200eMesajlar ve aramalar uçtan uca şifrelidir.\n"
        "[3.05.2024 18:01:00] Can: \u200eEce added Can\n"
        "\u200e[3.05.2024 18:02:00] ~\u202fCan: \u200egörüntü dahil edilmedi\n"
        "[3.05.2024 18:03:00] Ece: @Can 👍\n"
    )
    assert said(read(ios)) == [("Can", "görüntü dahil edilmedi"), ("Ece", "@Can 👍")]


@pytest.mark.parametrize(
    ("first", "second", "line"),
    [
        ("3 Mayıs 2024 18:04 - ", "3 Mayıs 2024 18:05 - ", 1),
        ("[2024年5月3日 18:04:10] ", "[2024年5月3日 18:04:10] ", 1),
        ("3.05.2024 18:04 - ", "3 May 2024 18:05 - ", 2),
        ("3.05.2024 18:04 - ", "31.13.2024 18:05 - ", 2),
    ],
)
def test_an_unknown_date_is_refused_with_its_line(first, second, line, read):
    lines = [f"{first}Ece: Geldim.", f"{second}Ece: Gittim."]
    reject = read("\n".join(lines))
    assert reject.line == line and lines[line - 1] in reject.reason


def test_telegram_of_one_chat_and_of_an_account(read):
    def message(name, account, text, **others):
        sender = {"from": name, "from_id": account}
        return {"type": "message", "date": "2024-05-03T18:04:10", "text": text} | sender | others

    messages = [
        {"type": "service", "date": "2024-05-03T18:00:00", "actor": "Ece", "text": ""},
        message("Ece", "user1", ["Bak ", {"type": "mention", "text": "@can"}, "!"]),
        message("Ece", "user2", "Baktım."),
        message(None, "user3", "Geldim."),
        message("Ece", "user1", "", photo="a.jpg"),
        message("Ece", "user1", "Hastayım.", forwarded_from="Can"),
    ]
    chat = {"name": "Tatil", "id": 7, "messages": messages}
    document = read(json.dumps(chat, indent=1), "result.json")
    assert said(document) == [
        ("Ece", "Bak @can!"),
        ("Ece (2)", "Baktım."),
        ("user3", "Geldim."),
        ("Can", "Hastayım."),
    ]
    assert (document.id, document.turns[0].time) == ("7", "2024-05-03T18:04:10")
    assert sum(read.counts.values()) == 2
    account = {"about": "Telegram", "chats": {"list": [chat, {"messages": []}, chat]}}
    assert list(map(said, read(json.dumps(account), "result.json"))) == [said(document)] * 2


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (json.dumps(MESSAGES, indent=2), 1),
        ("\n".join(map(json.dumps, MESSAGES)), 1),
        (f"{json.dumps(MESSAGES)}\n" * 2, 2),
        (f"```json\n{json.dumps(MESSAGES)}\n```\n", 1),
        (json.dumps([MESSAGES] * 2), 2),
        (json.dumps([{"messages": MESSAGES}] * 3), 3),
    ],
)
def test_message_lists_in_each_wrapping(text, count, read):
    found = read(text, "a.json")
    assert list(map(said, [found] if isinstance(found, Document) else found)) == [PARCEL] * count


def test_instructions_and_tools_are_no_turns(read):
    messages = [
        {"role": "system", "content": "Kısa yaz."},
        {"role": "user", "content": [{"type": "text", "text": "Bu ne?"}, {"type": "image_url"}]},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "tool", "content": "{}"},
    ]
    document = read(json.dumps(messages), "a.json")
    assert said(document) == [("user", "Bu ne?")]
    assert (document.meta, sum(read.counts.values())) == ({"messages.instructions": "Kısa yaz."}, 3)


SRT = """1
00:00:01,000 --> 00:00:02,500
- Biletleri aldın mı?
- <i>Aldım.</i>

2
00:00:03,000 --> 00:00:04,000
{\\an8}Yarın sabah
erkenden

3
00:00:04,100 --> 00:00:05,000
yola çıkarız.

4
00:01:00,000 --> 00:01:01,000
UFUK: Saat kaçta?
- 8'de.
"""


def test_srt_has_dashes_names_and_sentences_over_cues(read):
    document = read(SRT, "a.srt")
    assert said(document) == [
        ("voice 1", "Biletleri aldın mı?"),
        ("voice 2", "Aldım."),
        ("", "Yarın sabah erkenden yola çıkarız."),
        ("UFUK", "Saat kaçta?"),
        ("voice 3", "8'de."),
    ]
    assert document.turns[2][3:] == ("00:00:03.000", "00:00:05.000")
    reject = read(SRT.replace("04,100 -->", "04,100 ->"), "a.srt")
    assert (reject.line, "04,100 ->" in reject.reason) == (12, True)


def test_webvtt_has_voices_and_no_notes_or_cue_names(read):
    text = (
        "WEBVTT - Gezi\nKind: captions\n\nNOTE çeviri\nbitmedi\n\nSTYLE\n::cue { color: red }\n\n"
        "giriş\n00:01.000 --> 00:02.000 align:start\n<v.loud Pelin Ak>Çay &amp; simit\naldım.</v>\n"
        "<v Ufuk>Ben <00:01.500><c.x>de</c>.\n\n01:00:03.000 --> 01:00:04.000\n<v Ufuk>3 &lt; 4.\n"
    )
    document = read(text, "a.vtt")
    assert said(document) == [
        ("Pelin Ak", "Çay & simit aldım."),
        ("Ufuk", "Ben de."),
        ("Ufuk", "3 < 4."),
    ]
    assert document.turns[2].time == "01:00:03.000"
