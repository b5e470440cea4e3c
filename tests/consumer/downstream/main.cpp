#include "../library.hpp"

int main() { return release_of_tfmem() > 0 ? 0 : 1; }
