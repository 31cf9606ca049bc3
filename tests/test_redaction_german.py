"""Doctors' letters in German. All words in «» must go, and all others must stay."""

import pytest

from tests.test_redaction import assert_hidden

PERSONAL = [
    "Wir berichten über Herrn «Kurt Zimmermann», geb. «3.4.1951», wohnhaft «Am Anger 3», «12345 Neustadt».",
    "Betrifft: «Sauerbier», «Gundula», * «02.11.1948», Fall-Nr. «20310457»",
    "Sie lag vom «03.03. bis 14.03.2031» auf Station «4B».",
    "Direktor: Univ.-Prof. Dr. med. «Eberhard von der Mühlen»",
    "Operateur: Ass. Dr. «Nagel», Assistenz: cand. med. «Fuchs»",
    "Kontrolle bei Dr. «Ofner» in «St. Pölten», Tel. «02742 / 35 12 88».",
    "Klinik und Poliklinik\n\nSie wurde in die «Klinik Alpenblick» verlegt.",
    "Frau «Winter» 20 mg geben, Herr «Quendel» negativ getestet.",
]
CLINICAL = [
    "Die Pat. stellte sich mit Dyspnoe NYHA III in unserer ZNA vor. Nierenlager frei, HF 88/min.",
    "Medikation:\nZentravex 20 mg 0-0-1\nL-Thyroxin Henning 75 µg\nQuillamin forte",
    "Z.n. Orvellektase, Ulcus Forrest IIb, ST-Senkungen in V4-V6, KRAS-Wildtyp",
    "Tarnak negativ, Romberg sicher, Zugang nach Henry.",
    "Es zeigte sich eine RF, vereinbar mit einem Vestibularisschwannom.",
]


@pytest.mark.parametrize("marked", [*PERSONAL, *CLINICAL])
def test_a_doctors_letter(marked):
    assert_hidden(marked, "de")
