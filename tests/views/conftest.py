import pytest

import sentree


@pytest.fixture(scope="session")
def long_document():
    """One sentence of over 40 words."""
    return sentree.analyze(
        "Although I had hoped that the hotel would live up to the wonderful reviews that my sister sent me, "
        "the room was filthy, the staff didn’t care about anything we said, and we left a day early "
        "to find somewhere less awful 😡"
    )


@pytest.fixture(scope="session")
def nasty_document():
    """Markup, terminal escapes, and characters that XML and UTF-8 cannot hold."""
    return sentree.analyze(
        "Great <script>alert(1)</script> \"x\" onload='alert(2)' ]]> &amp; <img src=x onerror=alert(3)> "
        "awful\x1b[2J \x9b31m \x00 \x07 \u202e \ud83d \uffff [bold]wonderful[/bold] :) $5 \\"
    )
