#include <tfmem/binary.hpp>

#include "shop/order.tfmem.hpp"

int main() {
  const app::shop::Order order{.items = {{.count = 3}}};
  return tfmem::encode(order).value() == "\x0a\x02\x08\x03" ? 0 : 1;
}
