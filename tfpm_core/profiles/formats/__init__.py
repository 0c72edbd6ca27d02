"""Read the text that PSI-BLAST and HH-suite write, with a module for each format."""

from tfpm_core.errors import TfpmError
from tfpm_core.profiles.formats.ascii_pssm import parse_ascii_pssm
from tfpm_core.profiles.formats.asn1_pssm import parse_asn1_pssm
from tfpm_core.profiles.formats.hhm import parse_hhm
from tfpm_core.profiles.profile import Profile

# An ASCII PSSM has no fixed first word, so it is what remains.
_PARSER_OF_FIRST_WORD = {"PssmWithParameters": parse_asn1_pssm, "HHsearch": parse_hhm}


def parse_profile(text: str) -> Profile:
    """Read an ASCII PSSM, an ASN.1 PSSM or an `.hhm` file, whichever `text` is.

    Raises:
        TfpmError: It is none of these, or it is cut short or damaged.
    """
    start = text.lstrip()
    try:
        for word, parse in _PARSER_OF_FIRST_WORD.items():
            if start.startswith(word):
                return parse(text)
        return parse_ascii_pssm(text)
    except (ValueError, IndexError, OverflowError) as error:
        raise TfpmError("the profile is damaged or cut short") from error
