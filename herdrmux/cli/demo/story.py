"""The demo's repository, and the three tasks in it."""

from typing import NamedTuple


class Role(NamedTuple):
    task: str
    prompt: str
    files: dict[str, str]  # as its agent leaves them


_CART = """from prices import price_of


def total(items):
    return sum(map(price_of, items))
"""
_CART_WITH_COUPONS = """from coupons import discount
from prices import price_of


def total(items, code=None):
    full = sum(map(price_of, items))
    return max(full - discount(code), 0)
"""
_COUPONS = """COUPONS = {"WELCOME": 5}


def discount(code):
    return COUPONS.get(code, 0)
"""
_PRICES = """PRICES = {"tea": 4, "pot": 20}


def price_of(item):
    return PRICES[item]
"""

REPOSITORY = "shop"
FILES = {"cart.py": _CART, "prices.py": _PRICES}

ASKING = Role(
    "coupons", "Add coupons to the cart", {"cart.py": _CART_WITH_COUPONS, "coupons.py": _COUPONS}
)
FAILING = Role("taxes", "Add sales tax", {"prices.py": _PRICES.replace("[item]", "[item] * 1.2")})
WORKING = Role("search", "Speed up the search", {})
PARTS = (ASKING, FAILING, WORKING)
