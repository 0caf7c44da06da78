import pytest

from bioevent.identifiers.abbreviations import find_abbreviations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It needs the tumor necrosis factor (TNF).", {"TNF": "tumor necrosis factor"}),
        ("TNF (tumor necrosis factor) is needed.", {"TNF": "tumor necrosis factor"}),
        ("by tumor necrosis factor [TNF]", {"TNF": "tumor necrosis factor"}),
        ("by cyclooxygenase-2 (COX-2; Sigma)", {"COX-2": "cyclooxygenase-2"}),
        ("in antigen-presenting cells (APCs)", {"APC": "antigen-presenting cell"}),
        ("by protein phosphatase 2A (PP2A)", {"PP2A": "protein phosphatase 2A"}),
        ("an activated androgen receptor (AR)", {"AR": "androgen receptor"}),
        ("the Ca/protein kinase C (PKC) axis", {"PKC": "protein kinase C"}),
        (
            "interleukin (IL)-6 receptor (IL-6R)",
            {"IL": "interleukin", "IL-6R": "interleukin-6 receptor"},
        ),
        ("aldose reductase (AR) or androgen receptor (AR)", {"AR": "aldose reductase"}),
        ("It was absent. Receptor levels (ARL) rose.", {}),
        ("It fell (P < 0.05) in mice (n = 5), as poly(ADP) did (Fig. 2).", {}),
        ("It binds psoriasin (S100A7).", {}),
    ],
)
def test_definitions(text, expected):
    assert find_abbreviations(text) == expected
