import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.text.language import why_unscored
from foveal.text.segment import segment


@pytest.mark.parametrize(
    "text",
    ["", " \n", "***", "12 345 6.7", "🙂 🙂", "| --- | 4 |", "Year 2019 2020 Sales 1,204 1,530"],
)
def test_no_prose(text):
    assert why_unscored(segment(text)) == "no prose"


@pytest.mark.parametrize(
    "text",
    [
        "Der Zug kommt heute leider später an.",
        "Ich habe Hunger.",
        "Le train arrive en retard ce soir.",
        "El perro come en la cocina.",
        "No me gusta.",
        "Il treno parte alle nove.",
        "O menino foi para a escola.",
        "De trein is vandaag te laat.",
        "Jag har en stor hund.",
        "Pociąg jest dziś spóźniony.",
        "Bugün hava çok güzel.",
        "Saya suka makan nasi goreng.",
        "Watoto wanacheza mpira uwanjani leo.",
        "Mae'r trên yn hwyr heddiw oherwydd y tywydd.",
        "Kumain ako ng tinapay at uminom ng kape.",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit.",
        "Поезд сегодня опаздывает.",
        "今天火车晚点了。",
        "電車が遅れています。",
        "DER ZUG KOMMT HEUTE LEIDER SPÄTER AN.",
        "Das Meeting zum Software Update ist heute online.",
    ],
)
def test_other_languages(text):
    assert why_unscored(segment(text)) == "not English"


@pytest.mark.parametrize(
    "text",
    [
        "Good.",
        "No.",
        "I am Sam.",
        "Rain fell.",
        "Bees hum.",
        "Owls hunt mice.",
        "Ferrets sleep.",
        "Set max_zorbs to blick.",
        "Pat a fat cat.",
        "Dad has a van.",
        "Ten men met.",
        "She won in 1998, 2002, 2006 and 2010.",
        "Born 12 May 1990",
        "Nat is in a van.",
        "Dig, dig, dig!",
        "Men die in war.",
        "Juan Carlos de la Cruz lives in San José.",
        "amoxicillin, lisinopril, atorvastatin, omeprazole, amlodipine, tacrolimus, apixaban",
        "Giuseppe Valtieri visited Xiaoling Zhao in Guadalajara.",
        "Administer ceftriaxone intravenously.",
        "Bilateral pneumothorax, tachycardia, hypoxaemia.",
        "me and my frend goed to skool becuse we is hapy",
        "KEEP OFF THE GRASS",
        "She ordered pain au chocolat and a café au lait.",
        "The word for train is поезд in Russian.",
    ],
)
def test_short_or_odd_english(text):
    assert why_unscored(segment(text)) is None


@given(st.text())
def test_any_text_gets_a_verdict(text):
    assert why_unscored(segment(text)) in (None, "no prose", "not English")
