from shop.cart import Line, subtotal, with_discount


def test_subtotal_adds_lines():
    assert subtotal([Line("tea", 450), Line("cup", 900)]) == 1350


def test_subtotal_counts_quantities():
    assert subtotal([Line("tea", 450, quantity=3)]) == 1350


def test_discount():
    assert with_discount(1000, 15) == 850
