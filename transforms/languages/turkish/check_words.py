"""The Turkish words that the label checks go by."""

from transforms.languages.language import CheckWords
from transforms.languages.turkish.spelling import word_set

CHECK_WORDS = CheckWords(
    speech=r", [BS](?:en|iz)|\b(?:[Dd]e(?:di|miş|r\b|rd|rs|rk|ni|yi)|[Dd]i(?:yor|ye|ce)"
    r"|[Ss]or(?:du|uyor|muş|ar)|[Ss]öyle)",
    impersonal=word_set("ol gerek yet var yok değil lazım"),
    individuals=word_set(
        "adam kadın çocuk kız oğlan oğul bebek anne baba kardeş abla ağabey dede nine amca teyze "
        "dayı hala eş koca arkadaş bey hanım öğretmen öğrenci doktor başkan müdür usta kedi köpek"
    ),
    quantifiers=word_set("birkaç birçok çok kaç her bazı bütün tüm onca"),
    indefinite=word_set("bir Bir"),
    frozen=(
        *("kendi", "birbir", "hepsi", "hepimiz", "hepiniz", "biri", "ikisi", "ikimiz", "ikiniz"),
        *("üçümüz", "hangi", "kimi", "çoğu", "böylesi", "aynısı", "gerisi", "fazlası"),
        *("doğrusu", "efendim"),
    ),
    clitics=word_set("ki"),
)
