import pytest
from drafts import chain, completed, mention


def parts(document, text):
    entities = mention(document, text).split_antecedents
    return sorted(chain(document, entity)[0] for entity in entities)


@pytest.mark.parametrize("pronoun", ["Onlar", "İkisi"])
def test_a_plural_pronoun_leaves_a_single_persons_chain(pronoun):
    lines = f"A: [Ali](a) Ayşe'yi bekliyor{{A3sg a}}. [{pronoun}](a) birlikte gelecek{{A3sg a}}."
    document = completed(lines)
    assert parts(document, pronoun) == ["Ali", "Ayşe'yi"]
    assert chain(document, mention(document, pronoun).entity) == [pronoun, "gelecek{A3sg}"]


def test_a_plural_antecedent_is_not_split():
    document = completed("A: [Ali](a) [kitapları](k) getirdi{A3sg a}. [Onlar](k) masada.")
    assert chain(document, "k") == ["kitapları", "Onlar"]
    assert not any(each.split_antecedents for each in document.mentions)


def test_a_coordination_is_made_of_its_parts():
    document = completed("A: [[Ali](a) ve [Ayşe](b)](c) geldiler{A3pl c}.")
    assert parts(document, "Ali ve Ayşe") == ["Ali", "Ayşe"]


def test_we_is_the_speakers_who_say_it():
    document = completed("""
        Ece: Geldim{A1sg e}. Gidelim{A1pl b} mi?
        Can: Hazırım{A1sg c}, gidelim{A1pl b}.
        Ali: [Biz](f) çalışıyoruz{A1pl f}, gelemem{A1sg a}.
    """)
    assert mention(document, "Gidelim{A1pl}").split_antecedents == ("Ece", "Can")
    assert mention(document, "Biz").split_antecedents == ()


def test_at_a_task_of_three_siz_is_the_other_two_and_so_is_their_biz():
    lines = """
        Anne: Çocuklar, masayı kurun{A2pl a}.
        Efe: Kurduk{A1pl b}.
        Sıla: Tamam.
        Anne: Oturalım{A1pl b}.
    """
    document = completed(lines, ["Anne", "Efe", "Sıla"])
    children = mention(document, "kurun{A2pl}")
    assert children.split_antecedents == ("Efe", "Sıla")
    assert chain(document, children.entity) == ["kurun{A2pl}", "Kurduk{A1pl}"]
    assert mention(document, "Oturalım{A1pl}").split_antecedents == ("Anne", "Efe", "Sıla")


def test_onlar_is_a_group_that_was_just_made():
    lines = "A: [Ali](a) [Can'ı](c) gördü{A3sg a}. "
    lines += "[İkisi](x) [eve](e) gitti{A3sg x}. [Onlar](y) yorgun."
    document = completed(lines)
    assert chain(document, mention(document, "İkisi").entity) == ["İkisi", "gitti{A3sg}", "Onlar"]
