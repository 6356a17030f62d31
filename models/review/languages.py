"""Telling English from other languages that share its alphabet, and some of its words.

Each word of a text votes, and the text is foreign if the votes add up to less than zero. Most
foreign texts are caught sooner, by having too few known words; the votes catch the short ones.
"""

KNOWN_WORD_VOTE = 1  # For any word of an English vocabulary that is not listed here.

_ENGLISH = "the and this that with it its not but you very are have from what about just movie"
_ALSO_ELSEWHERE = "is of to for i was my at"
# As common in another language as in English.
_SHARED = """a o e y no me in so on an as am do he die war man hat fun film films filme super
    terrible horrible excellent total original normal ideal fatal banal brutal genial real
    drama thriller horror action comedy story actor director final fin son sin con ton ma pour
    plus sale pain mare care den men till bra god gut top ok non"""
# These are also parts of names and borrowed phrases: Del Toro, tour de force.
_PARTICLES = "de la le el del di da du des les los las van von der al en il lo se et est das dos"
# Function words and the commonest verdicts, without accents, that are not English words.
_FOREIGN = {
    "Spanish": """que un una unos por para pero como es su sus muy mas esta este esto pelicula
        peliculas cine buena bueno buen mala malo nada todo tiene hay bien gusto mejor peor fue
        gusta encanta encanto aburrida aburrido excelente historia obra buenisima malisima""",
    "Portuguese": """uma um nao com mais muito em ao seu sua filme bom ruim foi gostei isso esse
        essa pelo pela ser tem otimo pessimo horrivel adorei""",
    "French": """une ce cette cet qui pas tres avec dans sur cest ne je jai mais aux tout trop
        nul mauvais vraiment quel quelle sont etait peu rien mon cetait
        merde magnifique decevant ennuyeux navet vrai beaucoup assez""",
    "Italian": """che della molto questo questa uno gli sono davvero bello brutto bellissimo piu
        anche proprio troppo nel delle dei piace piaciuto noioso ottimo capolavoro""",
    "German": """und ist ein eine einen einer nicht sehr mit zu dieser ich ganz aber auch nur sich
        auf fur schlecht wirklich leider echt kein keine dem zum
        dumm langweilig toller guter schlechter klasse einfach""",
    "Dutch": """het een niet dit deze zeer erg ik geen maar ook goede slechte wat zijn echte heel
        goed slecht mooie leuke saai""",
    "Nordic": """och att det ett inte ikke er ar og jeg jag var mycket meget veldig denne denna
        dalig darlig filmen fantastisk""",
    "Slavic": "jest nie bardzo sie ale dobry velmi ovo nije jako je byl",
    "Romanian": "foarte acest nu si fost",
    "Turkish": "bu bir cok ve degil guzel kotu",
    "Indonesian": "ini yang sangat tidak bagus itu",
    "Tagalog": "ng mga ito yung",
    "Finnish, Hungarian": "oli ei tama elokuva egy nem nagyon ez",
    "Hindi": "hai nahi bahut yeh bhi",
}
# In "a heel" and "Van Der Beek" these are English, so they vote as particles do.
_DOUBTFUL = "heel ale er si nu um ve ne uno cine dem wat mon bon mal mi gran grande prima tu te"

FOREIGN = sorted({*" ".join(_FOREIGN.values()).split()} - {*_DOUBTFUL.split()})
VOTES = {
    **dict.fromkeys(_SHARED.split(), 0),
    **dict.fromkeys(_ENGLISH.split(), 3),
    **dict.fromkeys(_ALSO_ELSEWHERE.split(), 2),
    **dict.fromkeys(f"{_PARTICLES} {_DOUBTFUL}".split(), -1),
    **dict.fromkeys(FOREIGN, -3),
}
_COMMONEST = 20


def votes_for(vocabulary: bytes) -> dict[str, int]:
    """None for a model of another language, whose commonest words do not include "the"."""
    return VOTES if b"the" in vocabulary.split(maxsplit=_COMMONEST)[:_COMMONEST] else {}
