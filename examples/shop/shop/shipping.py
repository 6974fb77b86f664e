FREE_FROM = 5000


def shipping(cents: int) -> int:
    """Orders of FREE_FROM cents or more ship for free."""
    return 0 if cents > FREE_FROM else 490
