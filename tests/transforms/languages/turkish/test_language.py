import pytest

from transforms.languages.turkish.recognition import is_plainly_foreign


@pytest.mark.parametrize(
    "text",
    [
        "The old man opened the shop and waited for his first customer",
        "Der alte Mann öffnete den Laden und wartete auf die Kunden",
        "El viejo abrió la tienda y esperó a los clientes que no venían",
        "Старик открыл лавку и стал ждать покупателей",
        "فتح الرجل العجوز الدكان وانتظر",
    ],
)
def test_foreign(text):
    assert is_plainly_foreign(text.split())


@pytest.mark.parametrize(
    "text",
    [
        "Yaşlı adam dükkânı açtı ve bekledi",
        "yasli adam dukkani acti ve musterileri bekledi",
        "YAŞLI ADAM DÜKKANI AÇTI",
        "The Lord of the Rings filmini dün akşam çocuklarla izledik",
        "John Smith Washington Chicago",
        "ok",
        "",
    ],
)
def test_turkish_or_in_doubt(text):
    assert not is_plainly_foreign(text.split())
