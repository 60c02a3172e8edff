"""The figures printed in the paper (Qian et al. 2015)."""

from typing import NamedTuple

# Table 1: five-class and two-class accuracy, in percent.
ACCURACY = {
    "SVM": (40.7, 79.4),
    "MNB": (41.0, 81.8),
    "bi-MNB": (41.9, 83.1),
    "RNN": (43.2, 82.4),
    "MV-RNN": (44.4, 82.9),
    "RNTN": (45.7, 85.4),
    "AdaMC-RNN": (45.8, 87.1),
    "AdaMC-RNTN": (46.7, 88.5),
    "DRNN": (49.8, 87.7),
    "TG-RNN": (47.0, 86.3),
    "TE-RNN": (48.0, 86.8),
    "TE-RNTN": (48.9, 87.7),
    "CNN": (48.0, 88.1),
    "DCNN": (48.5, 86.8),
    "Para-Vec": (48.7, 87.8),
}
# Not in the paper: Tai et al. (2015), and Huang et al. (2017), recalled but not confirmed.
LATER_ACCURACY = {"Tree-LSTM": (51.0, 88.0), "TE-LSTM": (52.6, 89.6)}


class Size(NamedTuple):
    formula: str
    at: str
    value: int
    printed: str


# Table 2.
SIZES = {
    "RNN": Size("2d²", "d = 30", 2 * 30**2, "1.8K"),
    "RNTN": Size("4d³", "d = 30", 4 * 30**3, "108K"),
    "AdaMC-RNN": Size("2d²c", "d = 25, c = 15", 2 * 25**2 * 15, "18.7K"),
    "AdaMC-RNTN": Size("4d³c", "d = 15, c = 15", 4 * 15**3 * 15, "202K"),
    "DRNN": Size("dhl + 2h²l", "d = 300, h = 174, l = 4", 300 * 174 * 4 + 2 * 174**2 * 4, "451K"),
    "TG-RNN": Size("2d²(k + 1)", "d = 25, k = 6", 2 * 25**2 * (6 + 1), "8.8K"),
    "TE-RNN": Size("2(d + d_e)d", "d = 25, d_e = 8", 2 * (25 + 8) * 25, "1.7K"),
    "TE-RNTN": Size("4(d + d_e)²d", "d = 20, d_e = 6", 4 * (20 + 6) ** 2 * 20, "54K"),
}

# Table 3, which misprints FRAG as FARG and SINV as SSINV.
PHRASE_TAGS = {
    "NP": 60_239,
    "S": 33_138,
    "VP": 26_956,
    "PP": 14_979,
    "ADJP": 7_912,
    "SBAR": 5_308,
    "ADVP": 1_140,
    "PRN": 976,
    "FRAG": 792,
    "UCP": 362,
    "SINV": 266,
}
OTHER_PHRASE_TAGS = 1_102
TAG_KINDS, FREQUENT_TAGS = 70, 30

# Table 4.
NEIGHBOURS = {"JJ": ("ADJP",), "VP": ("VBD", "VBN"), ".": (":",)}

# The best points of Figures 5 and 6. The text gives no other.
BEST_SETTING = {"TG-RNN": 6, "TE-RNN": 8, "TE-RNTN": 6}
