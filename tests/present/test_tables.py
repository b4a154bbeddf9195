import csv
import io

from narrsim_core.present.exports.tables import to_csv, to_latex


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    cells = ["=1+1", "+x", "-x", "@x", " =x", "a=b", 'say "a,b"\nc', -0.5]
    lines = csv.reader(io.StringIO(to_csv([{"=head": cell} for cell in cells]).decode("utf-8-sig")))
    expected = ["'=head", "'=1+1", "'+x", "'-x", "'@x", "' =x", "a=b", 'say "a,b"\nc', "-0.5"]
    assert [cell for [cell] in lines] == expected


def test_latex_escapes_its_cells():
    lines = to_latex([{"a_b": "5% & $x$", "c": "\\input{y} − 1"}]).decode("utf-8-sig").splitlines()
    assert lines[2] == r"a\_b & c \\"
    assert lines[4] == r"5\% \& \$x\$ & \textbackslash{}input\{y\} $-$ 1 \\"
