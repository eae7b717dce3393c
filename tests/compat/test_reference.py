from compat.generate import reference


def test_the_manual_follows_the_tables():
    stale = [path.name for path, text in reference.pages().items() if path.read_text() != text]
    assert stale == [], "run: python -m compat.generate.reference"


def test_text_cannot_become_a_roff_request():
    assert reference.roff(r".so \*x `-t`") == r"\&.so \e*x \fB\-t\fR"
