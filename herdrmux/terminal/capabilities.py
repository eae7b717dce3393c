"""The terminfo capabilities that tmux 3.6a knows, which `show-messages -T` lists."""

FLAGS = ("am", "AX", "bce", "RGB", "Sxl", "Tc", "XT")
NUMBERS = ("colors", "U8")

_MODIFIED_KEYS = ("kDC", "kDN", "kEND", "kHOM", "kIC", "kLFT", "kNXT", "kPRV", "kRIT", "kUP")
_OTHERS = """
    acsc bel Bidi blink bold civis clear Clmg Cmg cnorm Cr Cs csr cub cub1 cud cud1 cuf cuf1 cup cuu
    cuu1 cvvis dch dch1 dim dl dl1 Dsbp Dseks Dsfcs Dsmg E3 ech ed el el1 enacs Enbp Eneks Enfcs
    Enmg fsl Hls home hpa ich ich1 il il1 indn invis kcbt kcub1 kcud1 kcuf1 kcuu1 kdch1 kend khome
    kich1 kind kmous knp kpp kri Ms Nobr ol op Rect rev ri rin rmacs rmcup rmkx Se setab setaf setal
    setrgbb setrgbf Setulc Setulc1 sgr0 sitm smacs smcup smkx Smol smso smul Smulx smxx Ss Swd Sync
    tsl vpa
"""
STRINGS = (
    *_OTHERS.split(),
    *(f"kf{number}" for number in range(1, 64)),
    *(key + held for key in _MODIFIED_KEYS for held in ("", *"34567")),
)
# The spellings that herdrmux draws with, unless an override gives another.
ATTRIBUTES = {
    name: f"\x1b[{code}m"
    for name, code in zip(
        ("bold", "dim", "sitm", "smul", "blink", "rev", "invis", "smxx", "Smol"),
        (1, 2, 3, 4, 5, 7, 8, 9, 53),
        strict=True,
    )
}
TRUE_COLOUR = {
    "setrgbf": "\x1b[38;2;%p1%d;%p2%d;%p3%dm",
    "setrgbb": "\x1b[48;2;%p1%d;%p2%d;%p3%dm",
}


def in_listed_order() -> list[str]:
    """By the alphabet, but for the one that tmux has out of place."""
    names = sorted({*FLAGS, *NUMBERS, *STRINGS} - {"Sxl"}, key=lambda name: name.lower())
    names.insert(names.index("Ss"), "Sxl")
    return names
