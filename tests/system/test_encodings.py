import pytest

from herdrmux.errors import UserError
from herdrmux.system.files.keymap_files import load_keymaps
from herdrmux.system.files.manifest_files import parse_document


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le", "utf-16-be"])
def test_a_file_in_another_encoding_is_named_with_its_line(tmp_path, encoding):
    data, cause = "# one\n# café\n".encode(encoding), ":2: .*save the file as UTF-8"
    (tmp_path / "mine.yaml").write_bytes(data)
    with pytest.raises(UserError, match=f"mine.yaml{cause}"):
        load_keymaps("mine.yaml", tmp_path)
    for suffix in (".yaml", ".toml"):
        with pytest.raises(UserError, match=f"mine{cause}"):
            parse_document(data, "mine", suffix)


def test_yaml_in_utf16_with_its_mark_is_read_and_toml_is_refused():
    assert parse_document("a: é".encode("utf-16"), "mine", ".yaml") == {"a": "é"}
    with pytest.raises(UserError, match="save the file as UTF-8"):
        parse_document("a = 1".encode("utf-16"), "mine", ".toml")
