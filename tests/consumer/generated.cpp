#include <tfmem/binary.hpp>

#include "shop/order.tfmem.hpp"

int main() {
#ifdef IN_ARENA
  app::shop::Item items[] = {{.count = 3}};
  const app::shop::Order order{.items = items};
#else
  const app::shop::Order order{.items = {{.count = 3}}};
#endif
  return tfmem::encode(order).value() == "\x0a\x02\x08\x03" ? 0 : 1;
}
