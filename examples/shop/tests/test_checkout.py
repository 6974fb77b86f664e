from shop.cart import Line
from shop.money import as_price
from shop.receipt import describe
from shop.shipping import shipping


def test_small_orders_pay_for_shipping():
    assert shipping(4999) == 490


def test_shipping_is_free_from_the_threshold():
    assert shipping(5000) == 0


def test_price():
    assert as_price(1205) == "12.05"


def test_line_on_a_receipt():
    assert describe(Line("tea", 450, quantity=2)) == "2 x tea"
