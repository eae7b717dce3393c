"""Make the picture of the review: python -m compat.generate.review_picture [FILE]

It is the screen of a real review of a real worktree. The agent is a stand-in.
"""

import sys
from pathlib import Path

from compat.generate.picture import as_svg
from compat.harness import Server, stand_in_agent
from compat.harness.repository import Checkout

COLUMNS, ROWS = 150, 24
_CART = '''"""What a customer is about to buy."""

from shop.prices import price_of


class Cart:
    def __init__(self):
        self.items = []

    def add(self, product, count=1):
        self.items.append((product, count))

    def total(self):
        return sum(map(price_of, self.items))
'''
_TOTAL = """    def total(self, coupon=None):
        full = sum(map(price_of, self.items))
        if coupon is None:
            return full
        return full - coupon.amount
"""
_TEST = "def test_a_coupon_lowers_the_total(cart):\n    assert cart.total(Coupon(5)) == 15\n"


def arrange(mux):
    stand_in_agent.install(mux)
    main = Checkout.make(
        mux, "shop", {"shop/cart.py": _CART, ".herdrmux/tasks.yaml": "check: exit"}
    )
    mux("new-session", "-d", "-c", str(main.path))
    mux("task", "approve", "--yes", "--cwd=shop")
    made = (mux.api("task.new", name=name, agents=["claude"]) for name in ("coupons", "taxes"))
    coupons, taxes = (Checkout(mux, each["tasks"][0]["path"]) for each in made)
    cart = _CART[: _CART.index("    def total")] + _TOTAL
    coupon = "from typing import NamedTuple\n\nclass Coupon(NamedTuple):\n    amount: int\n"
    coupons.write({"shop/cart.py": cart, "shop/coupon.py": coupon, "tests/test_cart.py": _TEST})
    taxes.write({"shop/cart.py": _CART.replace("return sum", "return 1.2 * sum")})
    mux.api("task.check", name="coupons")
    terminal = mux.terminal("task", "review", "coupons", "--cwd=shop", columns=COLUMNS, rows=ROWS)
    terminal.wait_for("whole task")
    terminal.type("/coupon.amount\rcA large coupon makes the total negative. Stop at zero.\r")
    terminal.wait_for("send 1")
    return terminal


def main(path=Path(__file__).parents[2] / "docs/pictures/review.svg"):
    with Server() as mux:
        mux.env["COLORTERM"] = "truecolor"
        title = "The review of a task: its files, its diff side by side, a conflict and a comment"
        Path(path).write_text(as_svg(arrange(mux).screen, title))


if __name__ == "__main__":
    main(*sys.argv[1:])
