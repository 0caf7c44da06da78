"""What an abbreviation stands for, given the long form that its document defines."""

import re
from functools import lru_cache

from bioevent.identifiers.abbreviations import is_acronym
from bioevent.identifiers.lexicon import Lexicon
from bioevent.identifiers.matching import Match, is_approved_symbol, match_name, vocabulary
from bioevent.identifiers.spelling import key, words

# Up to this many letters, most abbreviations have several meanings.
_MAX_COMMON_LETTERS = 3
# "synthase" and "synthetase" are evidence for each other.
_STEM = 5
# Too many names share these for them to be evidence.
_COMMON_WORDS = words("receptor factor kinase binding associated related like domain containing cell human")
_LABELS = r"(?:[ -]type)?(?:[ -]?[0-9]+|[ -](?:[a-z]|[ivx]+|alpha|beta|gamma|delta)){0,2}$"
_PROTEIN = re.compile(
    r"(?i)(?:(?<!dise)(?<!rele)(?<!cre)(?<!ph)(?<![bc])ase|protein|factor|receptor|ligand|antigen|hormone|"
    r"peptide|channel|porter|exchanger|activator|regulator|modulator|suppressor|subunit|molecule|enzyme|"
    rf"gene|homolog|kine){_LABELS}"
)
# HGNC keeps the abbreviation of a disease as an alias of the gene that causes it.
_DISEASE = re.compile(
    r"(?i)(?:disease|syndrome|disorder|cancer|tumou?r|failure|deficiency|injury|oma|emia|osis|itis|"
    rf"pathy|trophy|plasia|ataxia){_LABELS}"
)


@lru_cache(maxsize=1 << 16)
def match_definition(short: str, long: str, is_called_gene: bool, lexicon: Lexicon) -> Match:
    """`is_called_gene` says that the document marks the long form as a gene, or puts "gene" after it."""
    by_short, by_long = match_name(short, lexicon), match_name(long, lexicon)
    symbol = by_short.form
    is_numbered = any(map(str.isdigit, symbol))
    is_distinctive = len(key(symbol)) > _MAX_COMMON_LETTERS
    # A symbol such as MEN1 is the gene even if it was named after a disease.
    is_gene = is_numbered and is_distinctive and is_approved_symbol(by_short, lexicon)
    is_other = not is_gene and bool(_DISEASE.search(long) or lexicon.is_foreign(long))
    if is_other and not is_called_gene:
        return Match(form=short)

    # A family's long form resembles the names of its members.
    if not by_long.identifier and by_long.possible & lexicon.genes(by_short.identifier or ""):
        return by_short
    if shared := by_long.possible & by_short.possible:
        return by_long.among(shared) if by_long.among(shared).identifier else by_short.among(shared)
    if is_other:
        return Match(form=short)
    if by_long.identifier:
        return by_long

    # The lexicon lacks the long form. As it lacks many, that alone does not rule the gene out.
    if is_gene:
        return by_short
    closest, is_close = _closest(by_short, long, lexicon)
    if is_close or (is_numbered and is_distinctive):
        return closest
    # One gene is no complex, and FamPlex warns of abbreviations such as ROS.
    is_doubtful = long.endswith("complex") or lexicon.has_other_meaning(symbol)
    if not (_PROTEIN.search(long) or (is_called_gene and not is_doubtful)):
        return Match(form=short)
    return closest if is_numbered or is_distinctive else _unless_explained(by_short, long, lexicon)


def _closest(match: Match, long: str, lexicon: Lexicon) -> tuple[Match, bool]:
    """The genes whose names share most words with the long form, and whether those are enough."""
    stems = {word[:_STEM] for word in words(long) if len(word) > 2 and word not in _COMMON_WORDS}
    shared = {id: len(stems & {word[:_STEM] for word in vocabulary(id, lexicon)}) for id in match.possible}
    if not (most := max(shared.values(), default=0)):
        return match, False
    closest = {id for id in shared if shared[id] == most}
    # A family has the words of its members.
    return match.among(closest.union(*map(lexicon.families, closest))), most > 1 or most == len(stems)


def _unless_explained(match: Match, long: str, lexicon: Lexicon) -> Match:
    """Leaves out the genes that have these letters from another name, as the androgen receptor has AR."""
    others = frozenset(
        id for id in match.possible if not any(is_acronym(match.form, name) for name in lexicon.names_of(id))
    )
    # The last word says what kind of protein it is.
    kind = [word for word in words(long) if len(word) > 2][-1:]
    if same_kind := [id for id in others if kind and kind[0] in vocabulary(id, lexicon)]:
        return match.among(same_kind)
    return Match(match.best & others if match.identifier else frozenset(), others, match.form)
