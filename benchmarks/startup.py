"""How long `--help` and scoring files take, as whole processes, beside Python importing torch.

python benchmarks/startup.py
"""

from processes import measure

from bioevent.commands.config import SCHEMAS, named_corpus


def scoring(corpus: str) -> tuple[str, ...]:
    devel = named_corpus(corpus).folder("devel")
    return "-m", "bioevent.evaluate", f"gold={devel}", f"predictions={devel}", "rules=genia", "task=1"


if __name__ == "__main__":
    runs = {f"{command} --help": ("-m", f"bioevent.{command}", "--help") for command in SCHEMAS}
    runs |= {f"scoring {corpus} devel": scoring(corpus) for corpus in ("sample", "ge11")}
    for name, arguments in (runs | {"import torch": ("-c", "import torch")}).items():
        print(f"{name:22} {min(measure(*arguments)[0] for _ in range(3)):.2f} s")
