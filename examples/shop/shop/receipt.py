import os
import sys

from shop.cart import Line


def describe(line: Line) -> str:
    return f"{line.quantity} x {line.name}"
