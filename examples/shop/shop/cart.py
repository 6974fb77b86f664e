from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    name: str
    cents: int
    quantity: int = 1


def subtotal(lines: list[Line]) -> int:
    """What the lines cost together, in cents."""
    return sum(line.cents for line in lines)


def with_discount(cents: int, percent: int) -> int:
    return cents - cents * percent // 100
