"""Texts for Hypothesis: any string at all, or a jumble of the pieces that the tokeniser has rules for."""

from hypothesis import strategies as st

ASCII_PIECES = [
    *".,!?'\"`-_*/\\:;()<>@#&=^3 \n",
    *[
        "  ",
        "\r\n",
        "do",
        "nt",
        "n't",
        "'s",
        "can",
        "not",
        "no",
        "a",
        "i",
        "d",
        "mr",
        "etc",
        "good",
        "the",
        "1.5",
    ],
    *["http://", "www.", ".com", "<br />", "<b>", "&amp;", "&#39;", "\\u00e9"],
]
OTHER_PIECES = [*"’“”…。é\u0301\u200d\ufe0f\u200b\xad\xa0\u2029\0\ud800İß😀🇫🏽❤", "&#0;", "&nbsp;"]
ascii_texts = st.lists(st.sampled_from(ASCII_PIECES), max_size=25).map("".join)
any_texts = st.text() | st.lists(st.sampled_from(ASCII_PIECES + OTHER_PIECES), max_size=25).map("".join)
