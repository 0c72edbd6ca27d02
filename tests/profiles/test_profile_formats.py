import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from outside_programs import MAX

from tfpm_core import TfpmError
from tfpm_core.profiles.formats import parse_profile


def old_layout(text, pattern):
    def row(found):
        fields = found[0].split()
        scores = [-10, -11] + [int(field) for field in fields[4:22]]
        printed = "".join(pattern % score for score in scores)
        return f"{fields[0]:>5} {fields[1]}   {printed} {' '.join(fields[22:])}"

    return re.sub(r"(?m)^ +\d+ [A-Z] .*$", row, text)


@pytest.mark.parametrize("pattern", ["%3d", "%2d "])
def test_old_layouts(own, pattern):
    text = (own / "q.pssm").read_text()
    expected = parse_profile(text).values
    expected[:, :2] = -10, -11
    assert np.array_equal(parse_profile(old_layout(text, pattern)).values, expected)


def test_scaled_asn1_with_a_letter_query(own):
    text = (own / "q.asn").read_text()
    start = text.index("scores {")
    end = text.index("}", start)
    scaled = re.sub(r"-?\d+", lambda found: str(int(found[0]) * 100), text[start:end])
    text = text[:start] + scaled + "},\n scalingFactor 100 } } }"
    text = re.sub(r"ncbistdaa '[^']*'H", f'ncbieaa "{MAX[:50]}\n{MAX[50:]}"', text)
    assert np.array_equal(
        parse_profile(text).values, parse_profile((own / "q.pssm").read_text()).values
    )


@given(
    st.sampled_from(["q.pssm", "q.asn", "q.hhm"]),
    st.floats(0, 1),
    st.integers(0, 300),
    st.text("-0129 *AI{}\n,'", max_size=12),
)
def test_damage_never_crashes_a_parser(own, file, place, removed, inserted):
    text = (own / file).read_text()
    at = int(place * len(text))
    try:
        profile = parse_profile(text[:at] + inserted + text[at + removed :])
    except TfpmError:
        return
    assert profile.values.shape == (len(profile.sequence), 20)


def test_scores_alone_with_minus_infinity_and_a_stop():
    heading = " ".join("ARNDCQEGHILKMFPSTWYV")
    rows = ["1 M " + " 2" * 19 + " -I", "2 k " + "-10" * 20, "3 * " + " -4" * 20]
    profile = parse_profile("\n".join([heading, *rows]))
    assert profile.sequence == "MK"
    assert profile.values.tolist() == [[2] * 19 + [-99], [-10] * 20]


def test_values_are_those_in_the_files(own):
    row = next(line for line in (own / "q.pssm").open() if line.split()[:1] == ["30"]).split()
    assert parse_profile((own / "q.pssm").read_text()).values[29].tolist() == [
        int(field) for field in row[2:22]
    ]
    row = next(line for line in (own / "q.hhm").open() if line.startswith(f"{MAX[29]} 30 ")).split()
    expected = [0 if field == "*" else 2 ** (-int(field) / 1000) for field in row[2:22]]
    assert np.allclose(parse_profile((own / "q.hhm").read_text()).probabilities()[29], expected)


@pytest.mark.parametrize("damage", ["cut", "dropped", "word", "huge"])
def test_a_damaged_row_is_named(own, damage):
    lines = (own / "q.pssm").read_text().splitlines()
    index = next(index for index, line in enumerate(lines) if line.split()[:1] == ["7"])
    fields = lines[index].split()
    lines[index] = {
        "cut": " ".join(fields[:30]),
        "dropped": "",
        "word": " ".join([*fields[:5], "nan", *fields[6:]]),
        "huge": " ".join([*fields[:5], "70000", *fields[6:]]),
    }[damage]
    with pytest.raises(TfpmError, match="row 7 "):
        parse_profile("\n".join(lines))
