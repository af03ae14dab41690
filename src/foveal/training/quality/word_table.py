"""Builds the word table from Debian's wordnet-base, wamerican and wbritish packages."""

import gzip
from collections import Counter, defaultdict
from pathlib import Path

from foveal.quality.words import ADJECTIVE, ADVERB, NOUN, OTHER, PERSON, VERB, WORDS_FILE
from foveal.training.corpora.files import corpus_file

_CLASSES = {"noun": NOUN, "verb": VERB, "adj": ADJECTIVE, "adv": ADVERB}
_SENSE_KEY_CLASSES = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}
_PERSON_FILE = "18"  # noun.person, in lexnames(5WN)
# WordNet's rules of detachment, from morphy(7WN).
_ENDINGS = {
    NOUN: "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    VERB: "s: ies:y es:e es: ed:e ed: ing:e ing:",
    ADJECTIVE: "er: est: er:e est:e",
    ADVERB: "",
}


def write_word_table(share: Path, folder: Path) -> None:
    """Write the table into `folder`. `share` holds `wordnet/` and `dict/`, as /usr/share does."""

    def rows(name: str) -> list[list[str]]:
        lines = corpus_file(share, name).read_text(encoding="utf-8").splitlines()
        return [line.split() for line in lines if line and not line.startswith(" ")]

    uses: Counter[tuple[str, str]] = Counter()
    for key, _, count in rows("wordnet/cntlist.rev"):
        lemma, sense = key.split("%")
        uses[lemma, _SENSE_KEY_CLASSES[sense[0]]] += int(count)
    people = {row[0] for row in rows("wordnet/data.noun") if row[1] == _PERSON_FILE}
    senses: dict[tuple[str, str], list[str]] = {}
    irregular: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for name, kind in _CLASSES.items():
        senses |= {(row[0], kind): row[-int(row[2]) :] for row in rows(f"wordnet/index.{name}")}
        for form, *lemmas in rows(f"wordnet/{name}.exc"):
            irregular[form] += [(lemma, kind) for lemma in lemmas]

    def line(form: str) -> str:
        readings = [(form, kind) for kind in _ENDINGS] + irregular[form]
        for kind, rules in _ENDINGS.items():
            for ending, base in (rule.split(":") for rule in rules.split()):
                if form.endswith(ending) and len(form) > 3 and not form.endswith("ss"):
                    readings.append((form.removesuffix(ending) + base, kind))
        known = [reading for reading in readings if reading in senses]
        if not known:
            return f"{form}\t\t{OTHER}\t0"
        lemma, kind = max(known, key=lambda reading: (uses[reading], len(senses[reading])))
        found = senses[lemma, kind]
        kind = PERSON if kind == NOUN and found[0] in people else kind
        return f"{form}\t{'' if lemma == form else lemma}\t{kind}\t{len(found)}"

    spelled = rows("dict/american-english") + rows("dict/british-english")
    forms = sorted({row[0].lower() for row in spelled if row[0].isalpha()})
    (folder / WORDS_FILE).write_bytes(gzip.compress("\n".join(map(line, forms)).encode(), mtime=0))
