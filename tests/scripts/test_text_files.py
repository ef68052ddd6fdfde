import pytest

from particlebench.files import decode

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", ['<a name="fl\N{FIRE}me"/>', "name;炎の火花", "café,1"])
def test_unicode_is_never_taken_for_anything_else(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_an_older_code_page_opens_and_loses_no_byte():
    assert decode("größe;1".encode("cp1252")) == r"gr\xf6\xdfe;1"
