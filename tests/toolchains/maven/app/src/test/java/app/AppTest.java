package app;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class AppTest {
  @Test
  public void multiplies() { assertEquals(6, calc.Calc.mul(2, 3)); }
}
