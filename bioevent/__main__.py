"""The `bioevent` command: `bioevent train …` is `python -m bioevent.train …`."""

import runpy
import sys
from importlib.metadata import version

VERBS = {
    "train": "train a model, and score it",
    "evaluate": "score a model, or any system's files",
    "compare": "make one table of a sweep or any runs",
    "predict": "find entities, events and relations in text",
    "interactions": "find who binds, modifies, raises or lowers whom, as a table and a network",
    "view": "draw annotations and errors on one web page",
    "check": "list a corpus's problems, counts and ceiling",
    "suggest": "choose the documents to annotate next, and pre-annotate them",
    "label": "label more text automatically, to train on",
    "embed": "train word vectors",
    "combine": "save several models as one",
}


def main() -> None:
    verb = sys.argv.pop(1) if len(sys.argv) > 1 else "--help"
    if verb in VERBS:
        # As the main module, since that is the one that Lightning starts again for each further device.
        runpy.run_module(f"bioevent.{verb}", run_name="__main__", alter_sys=True)
    elif verb == "--version":
        print(f"bioevent {version('bioevent')}")
    elif verb in ("-h", "--help"):
        lines = (f"  {name:14}{summary}" for name, summary in VERBS.items())
        print("bioevent VERB key=value ...", "", *lines, "", "Each verb has its own --help.", sep="\n")
    else:
        print(f"error: there is no verb '{verb}'; choose one of: {', '.join(VERBS)}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
