"""The English phrases that `wording.py` looks for. § stands for the name of any other entity.

A pattern called BEFORE is searched for at the end of the words before a name, and one called AFTER is matched
at the start of the words after it.
"""

import re

from bioevent.interactions.sites import SITE_LIST


def _any(*phrases: str) -> str:
    return f"(?:{'|'.join(phrases)})"


def _words(words: str) -> str:
    return _any(*words.split())


def _pattern(*phrases: str) -> re.Pattern[str]:
    return re.compile(_any(*phrases), re.IGNORECASE)


# Lists of names, so that "knockdown of A or B" covers B, and "A and B siRNAs" covers A.
_AND = _words("and or and/or nor")
_REST_OF_LIST = rf"(?:-?, §)*-?,? {_AND} §"
_NAMES_BEFORE = rf"(?:§(?: \(§\))?-?(?:,? (?:{_AND}|but not) |, |/))*(?:§ \()?"
_NAMES_AFTER = rf"(?:\)| \(§\))?(?:-?/§)*(?:{_REST_OF_LIST})?"
_ADJECTIVES = f"(?:{_words('the an? both either endogenous functional human mouse murine cellular')} )*"
_ADVERBS = rf"(?: (?:\w+ly|{_words('also further can may did does not')}))*"
REST_OF_LIST = _pattern(_REST_OF_LIST)

# The loss of a protein.
_RNA = _any("(?:si|sh|sg|ds)-?RNAs?", "(?:small|short) (?:interfering|hairpin) RNAs?", "RNAi", "antisense")
_KNOCKOUT = _any("knock(?:ed|ing)?[- ]?(?:down|out)s?", "(?-i:c?KO|KD)", "null", "deficient", _RNA)
_GENOTYPE = r" ?\(?(?:[-+] ?/ ?-|Δ/Δ)\)?"
_LOSS = _any(
    _KNOCKOUT,
    "loss(?:[- ]of[- ]function)?",
    _words("""deficiency (?:haplo)?insufficiency depletion deletion ablation silencing inhibition inhibitors?
        inactivation suppression repression down-?regulation disruption blockade blockage blockers?
        antagonists? antagonism neutrali[sz]ation degradation morpholinos?"""),
)
_DEAD = _any("dominant[- ](?:negative|interfering)", "(?:kinase|catalytically)[- ](?:dead|inactive)")
_ANTIBODY = _words("antibody antibodies m?Abs?")
_BLOCKING_ANTIBODY = f"(?:blocking|neutrali[sz]ing) {_ANTIBODY}"
_LOSS_OF = _any(
    f"(?:{_LOSS}|{_words('absence lack removal elimination reduction depleted devoid')}) of",
    "(?:reduction|decrease|deficiency|deficient|null) (?:in|for)",
    "(?:reduced|decreased|low|lower)(?: (?:levels?|expression|activity) of)?",
    rf"(?:{_RNA}|{_BLOCKING_ANTIBODY})(?: \w+)?? (?:against|targeting|to|for)",
    f"{_DEAD}(?: (?:mutant|form|version)s?)?(?: of)?",
    f"{_RNA}|knock(?:ing|ed)?[- ]?(?:down|out)",
    _words("""lacking silencing depleting deleting ablating inhibiting blocking inactivating suppressing
        down-?regulating neutrali[sz]ing"""),
)
_QUALIFIERS = f"(?:[- ]{_words('gene protein kinase specific selective targeting conditional double')})*"
_LOST = _any(
    _GENOTYPE, rf"{_QUALIFIERS}[-_ (]?(?:{_LOSS}|depleted|silenced|deleted|{_DEAD}|{_BLOCKING_ANTIBODY})\b"
)
_PREFIX = r"\b(?-i:si|sh|sg|dn|DN)[-_ ]?"
LOSS_BEFORE = _pattern(rf"\b{_LOSS_OF}[ -]{_ADJECTIVES}(?:anti-)?{_NAMES_BEFORE}$", f"{_PREFIX}$")
LOSS_AFTER = _pattern(rf"{_NAMES_AFTER}{_LOST}(?! of\b)")
# Marks that a tagger takes into the name, where a relation detector cannot read them.
MARK_BEFORE = _pattern(f"{_PREFIX}$")
MARK_AFTER = _pattern(r"[-_]?(?-i:c?KO|KD)\b")
# The loss is that of something else: "inhibition of TNF-induced CD86", "loss of TNF binding".
_HEAD = _any(r"\w+(?:yl|in)ation", r"\w+ion of", _words("binding substrates? targets? degradation"))
HEAD_AFTER = _pattern(rf"{_NAMES_AFTER}(?:-(?:$|[ ,]|\w+(?:ed|ent|ive|ible|ing)\b)| {_HEAD}\b)")
# The trigger is in a clause about the protein itself: "loss of PTEN, which inhibits AKT1".
CLAUSE_AFTER = _pattern(r"(?:,| \()? ?(?:which|that)\b[^,)]*", r"(?:, | \()(?:an?|the) [^,)]*")
# An antibody may block its antigen or, like anti-CD3, stimulate it.
ANTIBODY_BEFORE = _pattern(rf"\b(?:anti-? ?|{_ANTIBODY} (?:against|to) ){_NAMES_BEFORE}$")
ANTIBODY_AFTER = _pattern(rf"[- ](?:monoclonal )?{_ANTIBODY}\b")
# What a tagger may take into a name. "Inhibitor" is not among them, since it ends many real names.
MARKED_NAME = re.compile(
    r"(?:(?:si|sh|sg|dn)(?:RNA[-_ ]|[-_ ]|(?=[A-Z]))(?!RNA)|DN-)?(?P<name>.{2,}?)"
    rf"(?:{_GENOTYPE}|(?i:[-_ ](?:{_KNOCKOUT}|(?:in)?dependent)))?",
    re.DOTALL,
)

# An experiment on a protein as the subject of a trigger, or after it: "A knockdown strongly reduced",
# "was reduced in A-deficient cells". Each is matched with all the words between the name and the trigger.
_GAIN = _any("over-?expression", "(?:ectopic|forced|enforced) expression")
GAIN_BEFORE = _pattern(rf"\b{_GAIN} of {_ADJECTIVES}{_NAMES_BEFORE}$")
GAIN_AFTER = _pattern(rf"{_NAMES_AFTER} {_GAIN}")
_METHOD = rf"(?: (?:by|with|using|in) (?:[\w§-]+ ){{0,3}}?(?:{_RNA}|cells|mice))?"
_RESULTS_IN = r"(?: (?:(?:result(?:s|ed) in|le(?:ads?|d) to|cause[sd])(?: an?| the)?(?: \w+)??))?"
SUBJECT = _pattern(
    rf"{_NAMES_AFTER}(?:{_LOST}| {_GAIN})?(?: (?:expression|activity|function|gene|protein))?{_METHOD}"
    rf"{_ADVERBS}{_RESULTS_IN} "
)
AGENT = _pattern(
    r"(?: \w+ly)? (?:by|after|upon|following|in) (?:the |cells |mice )?"
    rf"(?:(?:{_LOSS_OF}|{_GAIN} of)[ -])?{_ADJECTIVES}{_NAMES_BEFORE}(?:{_PREFIX})?"
)
# What follows these triggers is no experiment: "results in loss of A", "degradation by A and B degradation".
NO_AGENT = _pattern("result", "degrad(?:ation|ed)")

INDEPENDENT_BEFORE = _pattern(
    rf"\b(?:independent(?:ly)?|regardless|irrespective) (?:of|from) {_ADJECTIVES}{_NAMES_BEFORE}$"
)
INDEPENDENT_AFTER = _pattern(rf"{_NAMES_AFTER}(?:-| - | )(?:independent|insensitive)\b(?! of\b)")
# One of these is in every text that those two match.
INDEPENDENCE_WORDS = ("independent", "insensitive", "regardless", "irrespective")

# Denial.
_ONLY = _words("only just merely simply solely")
_BUT_NOT = r"\b(?:but|and) not (?:(?:to|with|by|of|that of) )?"
NOT_ONLY = _pattern(rf"\bnot {_ONLY}\b")
# A model marks all the events of a trigger alike, but "binds A but not B" denies only the second.
NO_DENIAL = _pattern(NOT_ONLY.pattern, r"\bbut not\b")
EXCEPTED_BEFORE = _pattern(rf"\bbut not (?!{_ONLY})[^,;()]*$")
_DENIAL = _words(r"""not? non\w* neither nor never cannot without fail\w* un(?!der|ti|iq|iv)\w+ inab\w+
    incapable ineffect\w+ independen\w+ insensitive insufficient dispensable lack\w* absen\w+ los[st]\w*
    little hardly barely minimal\w* negligibl\w+ marginal\w* poor\w* normal\w* similar\w* same comparable
    except\w* rather instead resistant refractory defect\w* deficien\w+ negative irrespective regardless
    despite intact""")
DENIAL = _pattern(rf"\b{_DENIAL}\b")
_NOT = _any(_words("not cannot never neither"), "(?:fail(?:s|ed)?|unable|not able|not sufficient) to")
_DOES_NOT = rf"\b{_NOT}(?! {_ONLY})(?: be)?(?: \w+ly)? "
# Spares most sentences the three patterns below.
DENIAL_HINT = re.compile(r"[nN](?:ot|ever|either|.t\b|able)|fail")
DENIED_TRIGGER_BEFORE = _pattern(f"{_DOES_NOT}$")
DENIED_VERB = _pattern(rf"(?: \w+)? {_DOES_NOT}\w+(?: (?:to|with|by))? ")
DENIED_NAME_BEFORE = _pattern(rf"{_BUT_NOT}(?:(?:§, )*§,? {_AND} )?$")

# "TSC2 at Thr1462", "H3K9" and "Ser473 of AKT1".
_AT = r"(?: (?:in vitro|in vivo|\w+ly))? (?:at|on|of) (?:(?!and |but |by )[A-Za-z-]+,? ){0,4}?"
SITE_AFTER = re.compile(rf"(?: \([^()]*\))??(?:{_AT}| residues? |[- ]|)\(?({SITE_LIST})")
# Far from its protein, a site must be spelt out or follow "at", unlike "Fig. S3". Another name's are skipped.
LOOSE_SITES = re.compile(
    rf"§ (?:at |on )?{SITE_LIST}|{SITE_LIST} (?:of|in|on) §"
    rf"|(?:(?<=\b(?:at|on) )|(?=(?i:p?(?:ser|thr|tyr)|phospho)))({SITE_LIST})"
)
# What a tagger may take for a protein. "Trp53", "His3", "Lys2", "S6" and "S100" are real ones.
RESIDUE_NAME = re.compile(r"p?(?:Ser|Thr|Tyr|Lys)[- ]?\d\d+|(?!S100)[STYK]\d{3,4}")
# What is left of a name in a list such as "E2F-1, -2 and -3".
NAME_ENDING = re.compile(r"[-/]?(\d\d?)")
STEM_BEFORE = re.compile(rf"\b((?:[a-z]-)?\w*?[^\W\d])(?:-|s? )?(?:\d\d?(?:/|,? {_AND} |, ?)-?)+$")
SITE_BEFORE = re.compile(rf"({SITE_LIST})(?: residues?)? (?:(?:of|in|on) (?:the )?)?$")

# Triggers that say more than their event's type: GENIA files "secretion" under Localization, and a model
# gives a modification that it has not learnt the nearest type that it has.
TRIGGERS = {
    "activity": _pattern("secret", "releas", "produc"),
    "phosphorylates": _pattern("(?:auto|trans|hyper)?-?phosphorylat"),
    "dephosphorylates": _pattern("de-?phosphorylat"),
    "ubiquitinates": _pattern("(?:poly|mono)?-?ubiquit(?:in|yl|inyl)at"),
    "acetylates": _pattern("acetylat"),
    "methylates": _pattern("(?:mono|di|tri)?-?methylat"),
    "modifies": _pattern("de-?(?:ubiquit|acetylat|methylat)", "sumoylat", "neddylat"),
}
