"""`predict` on GE11 test from an empty cache, beside Stanza's plain pipeline on the same text.

python benchmarks/predict.py CHECKPOINT

Both are whole processes. Set STANZA_RESOURCES_DIR, so that neither downloads models.
"""

import sys
import tempfile

from processes import measure

from bioevent.commands.config import named_corpus

STANZA = """
import pathlib, sys, stanza
texts = [path.read_text() for path in sorted(pathlib.Path(sys.argv[1]).glob("*.txt"))]
steps = "tokenize,pos,lemma,depparse"
stanza.Pipeline("en", package="craft", processors=steps, download_method=None).bulk_process(texts)
"""

if __name__ == "__main__":
    test = named_corpus("ge11").folder("test")
    with tempfile.TemporaryDirectory() as output:
        ours, memory = measure(
            "-m", "bioevent.predict", f"checkpoint={sys.argv[1]}", f"input={test}", f"output={output}"
        )
    theirs, their_memory = measure("-c", STANZA, test)
    print(
        f"predict {ours:.1f} s, {memory:.0f} MB; "
        f"Stanza {theirs:.1f} s, {their_memory:.0f} MB; {theirs / ours:.2f}x"
    )
