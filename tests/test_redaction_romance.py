"""Letters and forms in French and Spanish. All words in «» must go, and all others must stay."""

import pytest

from tests.test_redaction import assert_hidden

FRENCH = [
    "Je soussignée «Océane Perrin», née «Boulanger» le «4 mai 1988» à «Lure», conteste votre décision.",
    "Mon fils «Timéo» et ma fille «Rose» vivent chez leur père. Restant à votre disposition.",
    "«8 bis impasse du Vieux Moulin»\n«Bât. C», «appt 12»\n«70000 Noidans-lès-Vesoul»",
    "Nom : «PETIT»\nPrénom : «Aimé»\nN° allocataire : «1234567 K»",
    "Numéro de sécurité sociale «2 88 05 70 550 123 45», véhicule immatriculé «AB-123-CD».",
    "Antécédents : Hypertension artérielle. Appendicectomie. Maladie de Parkinson.",
    "salut c'est «kevin», dis à «manon» que je passe demain",
]
SPANISH = [
    "Yo, «Rocío Bueno Calvo», con DNI «12345678Z», nacida el «4 de mayo de 1988», solicito respuesta.",
    "Vive en «Avda. de la Constitución, 14, 3º B», «41400 Écija», con su hijo «Izan».",
    "Su madre vive en «Doctor Soler, 46». «28007 Madrid».",
    "Antes en «Insurgentes Sur 1602», «Col. Crédito Constructor», C.P. «03940».",
    "Ahora en «Calle 45 # 12-34», con matrícula «1234 BCD».",
    "Apellidos: «Blanco Rubio»\nMédico: «Noemí Ruiz del Río»\nServicio de Urología",
    "hola soy «maria», dile a «paco» que venga",
]


@pytest.mark.parametrize("marked", FRENCH)
def test_french(marked):
    assert_hidden(marked, "fr")


@pytest.mark.parametrize("marked", SPANISH)
def test_spanish(marked):
    assert_hidden(marked, "es")
